"""The names of the known mistakes, and the question to ask about each.

The names are stored in graded notebooks and counted by the class report: never change one.
"""

from typing import Any

from perceptron_lib.check.verdict import Mistake

QUESTIONS = {
    # The forward pass
    "bias-left-out": "Is the bias missing from the weighted sum?",
    "bias-subtracted": "Is the bias taken away, like a threshold? It is added, sign and all.",
    "bias-per-input": "Is the bias added once for every input? It belongs in the sum just once.",
    "last-product-only": "Does each product replace the total, instead of being added to it?",
    "first-product-only": "Does the sum stop after the first product? Look at where `return` is.",
    "added-not-multiplied": "Are you adding each weight to its input, instead of multiplying?",
    "not-summed": "Are the products ever added up? z is one number.",
    "pairs-crossed": "Has each weight met its own input, w₁ with x₁ and w₂ with x₂?",
    "minus-lost": "Did the minus sign of a negative product get lost?",
    "two-inputs-only": "It is right for two inputs. Does it assume that there are always two?",
    "tie-wrong-side": "What happens when z is exactly 0? In this course the neuron fires.",
    "float-residue": "Is that tiny negative z real, or left over from floats? Try it on paper.",
    "step-reversed": "Are the two outputs the wrong way round?",
    "step-at-half": "Is z being compared with 0.5? The step is at 0.",
    "sign-for-step": "Is that the sign of z? The step gives 0 or 1, never −1.",
    "sigmoid-for-step": "Is that the sigmoid? A perceptron's step gives exactly 0 or 1.",
    "step-left-out": "Is z itself being used as the prediction, without the step?",
    # The update
    "sign-flipped": "Is the sign the wrong way round? e is y − ŷ, and η·e·x is added.",
    "bias-sign-flipped": "Does the bias move the wrong way? It follows the sign of e.",
    "bias-not-updated": "Is the bias ever updated? It learns too, as the weight of a 1.",
    "bias-per-feature": "Is the bias updated once for every weight, instead of once in all?",
    "eta-left-out": "Does η scale every change, the weights' and the bias's too?",
    "x-left-out": "Is each weight's change multiplied by its own input?",
    "error-left-out": "Does the update always add, whichever way the prediction was wrong?",
    "error-recomputed": "Is e worked out again halfway? Compute it once, before any change.",
    "label-for-error": "Is y used where e belongs? That suits labels of ±1; ours are 0 and 1.",
    "updates-when-right": "Was there a mistake to learn from? If ŷ = y, e is 0 and nothing moves.",
    "old-weights-lost": "Is the change added to the old weights, or does it replace them?",
    "update-not-kept": "The parameters have not moved. Is the result of the update being kept?",
    "update-not-kept:weights": (
        "The bias moves, but do the weights? In `for w in weights`, `w += …` leaves the list alone."
    ),
    "results-swapped": "Are the results in the right order, the weights first and then the bias?",
    "integer-array": (
        "Are the weights in an array of whole numbers, which cannot hold a fraction? "
        "Make it with `dtype=float`."
    ),
    # Training
    "stale-weights": "Does each sample see the weights that the sample before it left behind?",
    "stops-after-one-epoch": "Does it stop after one epoch? Look at where `return` or `break` is.",
    "stops-too-early": "Does one right sample end it? Only a whole epoch with no mistake should.",
    "errors-cancel": "Can an error of +1 and an error of −1 cancel in your count of mistakes?",
    "weights-reset": "Do the weights go back to zero at the start of each epoch?",
    "count-not-reset": "Does the count of mistakes start again from 0 in each epoch?",
    "clean-epoch-left-out": "Is the final clean epoch, with its 0 mistakes, left out of the count?",
    "never-stops-early": "Does it stop once an epoch has no mistake?",
    "cap-off-by-one": "Does it run one epoch too many or too few before `max_epochs` stops it?",
    "cap-ignored": "Does it stop after `max_epochs`, even when there are still mistakes?",
}


def named(variant: str, model: Any = None) -> Mistake:
    """The mistake of which `variant` ("name" or "name:how") is one way."""
    name = variant.partition(":")[0]
    return Mistake(name, QUESTIONS.get(variant) or QUESTIONS[name], model)


def unknown_name(error: BaseException) -> Mistake | None:
    """A name that the student had in another notebook, and expects to find in this one."""
    name = error.name if type(error) is NameError else None
    if name in ("weighted_sum", "step", "predict", "update"):
        return Mistake(
            "not-imported", f"Each notebook has its own memory. Do you mean `pl.{name}`?"
        )
    if name == "np":
        return Mistake("not-imported", "Is `import numpy as np` missing from your cell?")
    return None


INTEGER_ARRAY = named("integer-array")
NOT_DEFINED = Mistake(
    "not-defined", "Has the answer cell run without an error, and is the name in it unchanged?"
)
CHANGED_ARGUMENTS = Mistake("changed-arguments", "Can you put the `def` line back as it was given?")
MISSING_RETURN = Mistake("missing-return", "Does every path through it end with a `return`?")
PRINT_FOR_RETURN = Mistake(
    "print-for-return",
    "Is there a `print` where a `return` should be? Printing only shows a value.",
)
NEVER_ENDS = Mistake("never-ends", "Is there a loop whose condition never becomes false?")
LIBRARY_CALL = Mistake(
    "library-call", "Can you write it with your own arithmetic? That is what the marks are for."
)

# No "write it yourself" is answered by these.
READY_MADE = ("perceptron_lib.estimator", "perceptron_lib.training", "sklearn.linear_model")
