"""Long names in a chart."""

from impar_sim.reporting.lettering import as_label, shortened


def test_shortened_names_stay_apart():
    names = [f"a_long_name_with_the_same_start_{middle}_and_the_very_same_ending" for middle in ("red", "rod", "blue")]
    short = shortened(names, 32)
    assert len(set(short.values())) == 3 and max(map(len, short.values())) <= 32
    assert "rod" in short[names[1]]


def test_a_long_word_breaks_after_its_punctuation():
    assert as_label("tips:early_weight=0.5,high_weight=2", 18).split("\n") == [
        "tips:",
        "early_weight=0.5,",
        "high_weight=2",
    ]
