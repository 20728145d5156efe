from hypothesis import given
from hypothesis import strategies as st

from laden.formula import graph as g
from laden.formula.linear import Linear, linear

X, Y = g.var("x", -50, 50), g.var("y", -50, 50)
small = st.integers(-12, 12)


@given(small, small, small, small.filter(bool), small, small)
def test_a_form_has_its_nodes_value(a, b, c, divisor, x, y):
    top = g.add(g.mul(X, g.const(a)), g.mul(Y, g.const(b)), g.const(c))
    form = linear(g.sub(g.div(top, g.const(divisor)), X))
    if a % divisor or b % divisor:
        assert form is None
    else:
        value = sum(factor * {"x": x, "y": y}[name] for name, factor in form.factors.items())
        assert value + form.constant == (a * x + b * y + c) // divisor - x


def test_terms_that_cancel_are_left_out():
    assert linear(g.sub(g.add(X, Y, g.ONE), X)) == Linear({"y": 1}, 1)
    assert Linear({"x": 6, "y": 4}, 9).minus(Linear({"y": 4})).step == 3


def test_a_product_of_unknowns_has_no_form():
    assert linear(g.add(X, g.mul(X, Y))) is None
