import pytest
from hypothesis import given
from hypothesis import strategies as st

from searchaudit.language.money import decimal_mark, parse_price, same_currency


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("24.90", 24.9, ""),
        ("24,90", 24.9, ""),
        ("Rs. 4,500.00", 4500, "Rs"),
        ("1.299,00 €", 1299, "EUR"),
        ("1 299,00 zł", 1299, "PLN"),
        ("₹1,23,456", 123456, "INR"),
        ("CHF 1'299.50", 1299.5, "CHF"),
        ("$1,299", 1299, "$"),
        ("KWD 1.250", 1.25, "KWD"),
        ("LKR12,340.50 \n\n   LKR15,000.00", 12340.5, "LKR"),
        ("49.99 59.99", 49.99, ""),
        ("$20 - $40", 20, "$"),
        ("Was $50 Now $30", 30, "$"),
        ("Save 20% $30", 30, "$"),
        ("２４.９０", 24.9, ""),
        ("85p", 0.85, "GBP"),
        ("£45.00 £28.00", 28, "GBP"),
        ("2 for £1.50", 1.5, "GBP"),
        ("0.00", None, ""),
        ("-5.00", None, ""),
        ("Call us", None, ""),
    ],
)
def test_prices_as_shops_write_them(text, amount, currency):
    assert parse_price(text) == (amount, currency)


@given(st.text() | st.text("0123456789.,' $€eE+-%k"))
def test_any_text_gives_a_positive_price_or_none(text):
    amount = parse_price(text).amount
    assert amount is None or 0 < amount < 1e12


@given(
    st.integers(1, 10**9),
    st.sampled_from([",.", ".,", " ,", "'."]),
    st.sampled_from(["{} EUR", "${}", "{}"]),
)
def test_a_formatted_price_reads_back(cents, marks, layout):
    number = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert parse_price(layout.format(number)).amount == cents / 100


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (["1,299", "24.90"], (".", "")),
        (["1,299", "24,90"], (",", "")),
        (["1,299", "899"], ("", "")),
        (["1,299", "2,499"], ("", "1,299")),
    ],
)
def test_a_column_settles_its_decimal_mark_or_names_the_doubt(column, expected):
    assert decimal_mark(column) == expected


def test_a_shared_sign_matches_only_its_own_currencies():
    assert same_currency("$", "CAD")
    assert same_currency("", "EUR")
    assert not same_currency("$", "INR")
