#include "support/Containers.h"

#include "readers/containers/json/Json.h"
#include "readers/containers/zip/Inflate.h"
#include "readers/containers/zip/ZipArchive.h"
#include "support/EventWriter.h"
#include "support/Reading.h"
#include "support/Suite.h"

#include <random>

namespace tensorscope::testing {

class ContainersTest : public QObject {
    Q_OBJECT

    /// Of the check string, whose CRC-32 is well known.
    static QByteArray gzipMember()
    {
        return QByteArray::fromHex("1f8b0800000000000003") + deflated("123456789")
             + QByteArray::fromHex("2639f4cb09000000");
    }

private slots:
    void inflatedBytesCanBeReadInAnyOrder()
    {
        std::mt19937 random(1);
        QByteArray piece;
        while (piece.size() < 10'007)
            piece += char(random());
        const QByteArray plain = piece.repeated(1000);
        const ByteRange bytes = inflated(ByteRange(deflated(plain)), plain.size());
        for (int trial = 0; trial < 40; ++trial) {
            const auto count = std::int64_t(random() % 600'000);
            const auto offset =
                trial % 8 == 0 ? plain.size() - count : std::int64_t(random() % (plain.size() - count));
            QVERIFY(bytes.slice(offset, count).readAll(count) == plain.sliced(offset, count));
        }
    }

    void aStreamShorterThanStatedIsDamaged()
    {
        VERIFY_CONTAINS(errorOf([] { inflated(ByteRange(deflated("abc")), 4).readAll(4); }),
                        "shorter than stated");
        VERIFY_CONTAINS(errorOf([] { inflated(ByteRange(deflated("abc")), 1 << 30); }), "cannot hold");
    }

    void gzipMembersAreOneStream()
    {
        const Decompressed whole = gunzipped(ByteRange(gzipMember() + gzipMember()));
        QVERIFY(!whole.problem);
        QCOMPARE(whole.bytes.readAll(100), "123456789123456789");
        QCOMPARE(gzipHead(ByteRange(gzipMember()), 4), "1234");

        const Decompressed cut = gunzipped(ByteRange(gzipMember() + gzipMember().first(10)));
        QCOMPARE(cut.problem->kind(), Error::Kind::Unfinished);
        QCOMPARE(cut.bytes.readAll(100), "123456789");
    }

    void anEntryMayLieBeyondFourGibibytes()
    {
        using events::raw;
        constexpr std::int64_t far = std::int64_t(5) << 30;
        const QByteArray entry =
            "PK\3\4" + QByteArray(22, 0) + raw<quint16>(1) + raw<quint16>(0) + "a123456789";
        const QByteArray directory = "PK\1\2" + QByteArray(12, 0) + raw(0xcbf43926U) + QByteArray(8, '\xff')
                                   + raw<quint16>(1) + raw<quint16>(28) + QByteArray(10, 0) + raw(~0U) + 'a'
                                   + raw<quint16>(1) + raw<quint16>(24) + raw<qint64>(9) + raw<qint64>(9)
                                   + raw(far);
        const QByteArray ending = "PK\6\6" + QByteArray(36, 0) + raw<qint64>(directory.size())
                                + raw<qint64>(far + entry.size()) + "PK\6\7" + raw(0)
                                + raw<qint64>(far + entry.size() + directory.size()) + raw(1) + "PK\5\6"
                                + QByteArray(16, '\xff') + raw<quint16>(0);

        const Scratch scratch;
        QVERIFY(QFile::resize(scratch.write("sparse.zip", {}), far));
        const ZipArchive archive(
            probeFile(Location(scratch.append("sparse.zip", entry + directory + ending))).bytes);
        QCOMPARE(archive.read(*archive.find("a"), 100), "123456789");
    }

    void jsonMayHoldPythonsNonFiniteNumbers()
    {
        const Json json = parseJson("{\"a\": [NaN, -Infinity, -1], \"b\": \"NaN \\\" Infinity\"}");
        QVERIFY(std::isnan(json["a"][0].get<double>()));
        QCOMPARE(json["a"][1].get<double>(), -std::numeric_limits<double>::infinity());
        QCOMPARE(integerOf(json["a"][2]), -1);
        QCOMPARE(textOf(member(json, "b")), "NaN \" Infinity");
    }

    void jsonThatEndsEarlyIsUnfinishedAndNotBroken()
    {
        QCOMPARE(attempt([] { parseJson(R"({"a": [1, )"); }).error().kind(), Error::Kind::Unfinished);
        QCOMPARE(attempt([] { parseJson(R"({"a": [1, }})"); }).error().kind(), Error::Kind::Failed);
        VERIFY_CONTAINS(errorOf([] { parseJson(QByteArray(5000, '[')); }), "limit");
    }
};

TENSORSCOPE_SUITE(ContainersTest);

} // namespace tensorscope::testing

#include "ContainersTest.moc"
