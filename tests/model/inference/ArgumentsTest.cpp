#include "model/inference/Arguments.h"

#include "support/Fixtures.h"
#include "support/Suite.h"

namespace tensorscope::testing {

using inference::Arguments;

class ArgumentsTest : public QObject {
    Q_OBJECT

private slots:
    void whatIsLeftOverIsNamed()
    {
        const Arguments given = Arguments({{"axis", 1LL},
                                           {"seed", 7LL},
                                           {"mode", "wrap"},
                                           {"sparse", true},
                                           {"ragged", false},
                                           {"unset", QVariant()}})
                                    .tracked();
        QCOMPARE(given.integer("axis"), 1);
        QVERIFY(given.has("mode"));
        given.ignore("seed training");
        given.ignoreIf("sparse", false);
        given.ignoreIf("ragged", false);
        VERIFY_CONTAINS(leftOf(given), R"(its arguments "mode" = wrap, "sparse" = true are not supported)");
        given.ignore("mode sparse");
        QCOMPARE(leftOf(given), "");
        VERIFY_CONTAINS(leftOf(given.tracked()), "axis");
    }

    void nestedOnesCountToo()
    {
        const Arguments given =
            Arguments({{"cell", QVariantMap{{"units", 2LL}, {"peephole", true}}}}).tracked();
        QCOMPARE(given.nested("cell").integer("units"), 2);
        VERIFY_CONTAINS(leftOf(given), R"(its argument "cell.peephole" = true is)");
    }

    void positionsAndOldSpellingsGetNames()
    {
        Arguments given({{"dim", 2LL}, {"keep_dims", true}, {"keepdims", false}});
        given.rename("dim", "axis");
        given.rename("keep_dims", "keepdims");
        given.bind({0.5, QVariant(), 9LL}, {"rate", "mask"});
        given = given.tracked();
        QCOMPARE(given.integer("axis"), 2);
        QCOMPARE(given.number("rate"), 0.5);
        QVERIFY(!given.flag("keepdims"));
        VERIFY_CONTAINS(leftOf(given), R"("#3" = 9, "keep_dims" = true are)");
    }

    void aValueOfAnotherKindIsNotTakenForTheDefault()
    {
        const Arguments given({{"padding", "full"}, {"center", "no"}, {"format", 3LL}, {"dtype", "float12"}});
        VERIFY_CONTAINS(errorOf([&] {
                            given.choice<int>("padding", {{"valid", 0}, {"same", 1}});
                        }),
                        "= full");
        VERIFY_CONTAINS(errorOf([&] { given.flag("center"); }), "\"center\"");
        VERIFY_CONTAINS(errorOf([&] { given.text("format"); }), "\"format\"");
        VERIFY_CONTAINS(errorOf([&] { given.dtype("dtype"); }), "float12");
    }

private:
    static QString leftOf(const Arguments& given)
    {
        return errorOf([&] { given.requireAllConsumed(); });
    }
};

TENSORSCOPE_SUITE(ArgumentsTest);

} // namespace tensorscope::testing

#include "ArgumentsTest.moc"
