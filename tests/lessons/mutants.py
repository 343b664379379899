"""Spoil a solution in every small way, to see whether its exercise's check notices."""

import ast
import copy

OPERATORS = {
    ast.Add: [ast.Sub], ast.Sub: [ast.Add], ast.Mult: [ast.Div, ast.Add], ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div], ast.Pow: [ast.Mult], ast.MatMult: [ast.Mult], ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd], ast.Lt: [ast.LtE, ast.Gt], ast.LtE: [ast.Lt, ast.GtE], ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE], ast.Eq: [ast.NotEq, ast.LtE, ast.GtE], ast.NotEq: [ast.Eq, ast.Lt, ast.Gt],
}  # fmt: skip
CONFUSED = [
    {"mean", "sum", "median"}, {"min", "max"}, {"min", "mean"}, {"argmin", "argmax"}, {"minimum", "maximum"},
    {"std", "var"}, {"any", "all"}, {"round", "int"}, {"log", "log2", "log10"}, {"ones", "zeros"},
]  # fmt: skip


def _changed(node, **fields):
    duplicate = copy.copy(node)
    vars(duplicate).update(fields)
    return duplicate


def _expression(template, node):
    return ast.parse(template.format(ast.unparse(node)), mode="eval").body


def _confused_with(name):
    return sorted({other for group in CONFUSED if name in group for other in group} - {name})


def _slips(node, variables):
    """Other nodes that a student might have written in this one's place."""
    match node:
        case ast.BinOp(left=left, op=op, right=right):
            yield from (_changed(node, op=other()) for other in OPERATORS.get(type(op), []))
            yield from (left, right, _changed(node, left=right, right=left))
            if isinstance(op, ast.Sub):
                yield _expression("abs({})", node)
        case ast.AugAssign(target=target, op=op, value=value):
            yield from (_changed(node, op=other()) for other in OPERATORS.get(type(op), []))
            yield ast.Assign([target], value, lineno=0)
        case ast.Compare(ops=[op]):
            yield from (_changed(node, ops=[other()]) for other in OPERATORS.get(type(op), []))
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Name(id=name, ctx=ast.Load()):
            others = sorted(variables - {name}) if name in variables else _confused_with(name)
            yield from (_changed(node, id=other) for other in others)
        case ast.Attribute(value=value, attr=name):
            yield from (_changed(node, attr=other) for other in _confused_with(name))
            if name == "T":
                yield value
        case ast.Subscript(value=value, ctx=ast.Load()):
            yield value
        case ast.Call(args=arguments, keywords=keywords):
            yield from (_changed(node, keywords=[k for k in keywords if k is not dropped]) for dropped in keywords)
            yield from arguments[:1]
        case ast.For(iter=items):
            for part in "[1:]", "[:-1]", "[:1]", "[-1:]", "[:2]":
                yield _changed(node, iter=_expression("list({})" + part, items))
        case ast.Return(value=value):
            yield from (ast.Return(_expression(wrong, value)) for wrong in ("abs({})", "-({})", "round({})"))
        case ast.FunctionDef(body=[*first, ast.For() as loop, ast.Return() as last]):
            yield _changed(node, body=[*first, _changed(loop, body=[*loop.body, last])])
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr):
        yield ast.Pass()


def _variants(node, variables):
    """The node, with one slip somewhere in it."""
    yield from _slips(node, variables)
    for field, value in ast.iter_fields(node):
        if isinstance(value, ast.AST):
            yield from (_changed(node, **{field: other}) for other in _variants(value, variables))
        elif isinstance(value, list):
            for i, item in enumerate(value):
                for other in _variants(item, variables) if isinstance(item, ast.AST) else ():
                    yield _changed(node, **{field: [*value[:i], other, *value[i + 1 :]]})


def mutants(solution, name):
    """The source of the function `name`, once for each slip."""
    [function] = [node for node in ast.parse(solution).body if getattr(node, "name", None) == name]
    nodes = list(ast.walk(function))
    variables = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    variables |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    return sorted({ast.unparse(variant) for variant in _variants(function, variables)} - {ast.unparse(function)})
