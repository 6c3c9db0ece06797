#include "readers/Registry.h"
#include "support/EventWriter.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

namespace tensorscope::testing {
namespace {

QByteArray serializedFloats(const QList<float>& values)
{
    return events::tensorMessage(1, {values.size()}, events::field(4, events::packed(values)));
}

QByteArray floatFeature(const QList<float>& values)
{
    return events::field(2, events::field(1, events::packed(values)));
}

} // namespace

class RecordFileTest : public QObject {
    Q_OBJECT

private slots:
    void recordsAfterADamagedOneKeepTheirNumbers()
    {
        QByteArray damaged = events::record(serializedFloats({1}));
        damaged.back() = char(~damaged.back());
        const Scratch scratch;
        const Catalog catalog = scanFile(scratch.write("data", events::record(serializedFloats({0})) + damaged
                                                                   + events::record(serializedFloats({2}))));
        QCOMPARE(catalog.tensors.size(), 2);
        QCOMPARE(catalog.find("2")->tensor.textAt({0}), "2");
        VERIFY_CONTAINS(catalog.problems.at(0).message(), "checksum");
    }

    void aCutRecordIsNamed()
    {
        const QByteArray record = events::record(serializedFloats({1, 2}));
        const Scratch scratch;
        const Catalog catalog = scanFile(scratch.write("data", record + record.chopped(3)));
        QCOMPARE(catalog.tensors.size(), 1);
        QCOMPARE(catalog.problems.at(0).kind(), Error::Kind::Unfinished);
    }

    void sequenceExamplesAndOtherRecordsAreListed()
    {
        using namespace events;
        const QByteArray context =
            field(1, field(1, field(1, "long") + field(2, floatFeature(QList<float>(500, 7)))));
        const QByteArray steps = field(1, floatFeature({1})) + field(1, floatFeature({2, 3}));
        const QByteArray lists = field(2, field(1, field(1, "frames") + field(2, steps)));
        const Scratch scratch;
        const Catalog catalog =
            scanFile(scratch.write("data", record(context + lists) + record("plain words")));
        QCOMPARE(catalog.find("0/long")->tensor.textAt({499}), "7");
        QCOMPARE(catalog.find("0/frames/1")->tensor.readAll<float>(), std::vector<float>({2, 3}));
        QCOMPARE(catalog.find("1")->tensor.readStrings(), QByteArrayList{"plain words"});
    }

    void longTypedValuesAreReadFromTheFile()
    {
        QByteArray varints;
        for (int value = -300; value < 300; ++value)
            varints += events::varint(value);
        const Scratch scratch;
        const Catalog catalog =
            scanFile(scratch.write("t", events::tensorMessage(5, {601}, events::field(7, varints))));
        const Tensor& tensor = catalog.tensors.at(0).tensor;
        QCOMPARE(tensor.dtype(), DType::Int16);
        QCOMPARE(tensor.textAt({0}), "-300");
        QCOMPARE(tensor.textAt({600}), "299");
    }

    void aCutSerializedTensorIsUnfinished()
    {
        const Scratch scratch;
        const QString path = scratch.write("t", serializedFloats({1, 2, 3}).chopped(2));
        VERIFY_CONTAINS(errorOf([&] { scanFile(path); }), "cut off");
    }
};

TENSORSCOPE_SUITE(RecordFileTest);

} // namespace tensorscope::testing

#include "RecordFileTest.moc"
