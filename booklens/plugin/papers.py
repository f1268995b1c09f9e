"""The two papers that booklens implements, as a component's `citation` names them."""

PAPER_2017 = (
    "Maharjan, Arevalo, Montes, González and Solorio (EACL 2017), "
    "A Multi-task Approach to Predict Likability of Books."
)
PAPER_2018 = (
    "Maharjan, Montes, González and Solorio (EMNLP 2018), "
    "A Genre-Aware Attention Model to Improve the Likability Prediction of Books."
)
