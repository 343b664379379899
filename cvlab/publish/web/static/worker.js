// Runs answering.py in Pyodide, off the page's thread, so that an endless loop can be stopped.

let starting;

async function download(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`a file is missing: ${response.status}`);
  return response.arrayBuffer();
}

async function start(runtime) {
  const loading = import(runtime.pyodide).then(({ loadPyodide }) => loadPyodide());
  const [pyodide, ...archives] = await Promise.all([loading, download(runtime.numpy), download(runtime.cvlab)]);
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const archive of archives) pyodide.unpackArchive(archive, "zip", { extractDir });
  return pyodide.pyimport("cvlab.publish.site.answering");
}

self.onmessage = async ({ data }) => {
  try {
    const answering = await (starting ??= start(data.runtime));
    self.postMessage({});
    self.postMessage({ verdict: JSON.parse(answering.answer(JSON.stringify(data.request))) });
  } catch (error) {
    self.postMessage({ failure: String(error.message).trim().split("\n").at(-1) });
  }
};
