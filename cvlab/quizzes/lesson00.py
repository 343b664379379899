import numpy as np

from . import Exercise, Poll

flat_line = Poll(
    "At slope 0 the line predicts the average mpg for every car. What is its MSE then?",
    {
        "Zero": "The misses above and below cancel, but their squares do not.",
        "The variance of mpg": "The average squared distance from the mean is the variance, by definition.",
        "The mean of mpg": "The mean is the height of the line. The MSE is about the distances from it.",
    },
    answer="The variance of mpg",
)

mean_squared_error = Exercise(
    cases=[
        (np.array([1.0, 4, 9]), np.array([2.0, 2, 5])),
        (np.array([3.0, -1]), np.array([0.0, 3])),
        (np.arange(5.0) / 3, np.ones(5)),
    ],
    right=lambda y, guess: np.linalg.norm(y - guess) ** 2 / len(y),
    mistakes={
        "This looks like a total, which grows with the number of rows.": lambda y, g: np.sum((y - g) ** 2),
        "It looks as if the misses are averaged before they are squared.": lambda y, g: np.mean(y - g) ** 2,
        "This looks like the mean absolute error.": lambda y, g: np.mean(abs(y - g)),
        "This looks like the square root of the MSE.": lambda y, g: np.sqrt(np.mean((y - g) ** 2)),
        "It looks as if the misses are not squared.": lambda y, g: np.mean(y - g),
    },
)
