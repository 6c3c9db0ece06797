#include "model/core/Numbers.h"

#include "support/Fixtures.h"
#include "support/Suite.h"

#include <bit>
#include <random>

namespace tensorscope::testing {

class NumbersTest : public QObject {
    Q_OBJECT

private slots:
    void exactTextHasTheFewestDigitsOfItsType()
    {
        QCOMPARE(exactText(0.1F), "0.1");
        QCOMPARE(exactText(double(0.1F)), "0.10000000149011612");
        QCOMPARE(exactText(100000.0), "100000");
        QCOMPARE(exactText(1e-7), "1e-07");
        QCOMPARE(exactText(-std::nan("")), "nan");
        QCOMPARE(exactText(-std::numeric_limits<double>::infinity()), "-inf");
    }

    void exactTextReadsBack()
    {
        std::mt19937_64 random(1);
        for (int round = 0; round < 5000; ++round) {
            const auto wide = std::bit_cast<double>(random());
            const auto narrow = std::bit_cast<float>(std::uint32_t(random()));
            if (std::isnormal(wide))
                QVERIFY(parseNumber(exactText(wide)) == wide);
            if (std::isnormal(narrow))
                QVERIFY(float(*parseNumber(exactText(narrow))) == narrow);
        }
    }

    void onlyAWholeNumberParses()
    {
        QVERIFY(parseInteger(u" +12 ") == 12);
        QVERIFY(!parseInteger(u"12a"));
        QVERIFY(!parseInteger(u"99999999999999999999"));
        QVERIFY(!parseNumber(u"1,5"));
        QVERIFY(!parseNumber(u""));
    }
};

TENSORSCOPE_SUITE(NumbersTest);

} // namespace tensorscope::testing

#include "NumbersTest.moc"
