// Writes the large inputs that bench.py times the program on.
#include "readers/formats/tensorflow/wire/Crc32c.h"
#include "support/EventWriter.h"
#include "support/Reading.h"

#include <cstdio>
#include <random>

namespace tensorscope::testing {
namespace {

/// One tag's summary field, in which only the number changes from point to point.
class ScalarField {
public:
    ScalarField(const QByteArray& tag, bool isTensor)
    {
        constexpr float marker = -123.456F;
        const QByteArray tensor = events::tensorMessage(1, {}, events::field(4, events::raw(marker)));
        const QByteArray value =
            isTensor ? events::field(8, tensor) + events::plugin("scalars") : events::floatField(2, marker);
        m_bytes = events::field(5, events::field(1, events::field(1, tag) + value));
        m_numberOffset = m_bytes.indexOf(events::raw(marker));
    }

    const QByteArray& holding(float number)
    {
        std::memcpy(m_bytes.data() + m_numberOffset, &number, sizeof number);
        return m_bytes;
    }

private:
    QByteArray m_bytes;
    qsizetype m_numberOffset;
};

/// As events::record() does, but quick enough for 100 million.
void appendRecord(QByteArray& log, const QByteArray& start, const QByteArray& rest)
{
    const auto appendNumber = [&log](auto number) {
        log.append(reinterpret_cast<const char*>(&number), sizeof number);
    };
    const auto appendChecksum = [&](qsizetype count) {
        appendNumber(tf::masked(tf::crc32c(std::string_view(log.constEnd() - count, count))));
    };
    appendNumber(std::uint64_t(start.size() + rest.size()));
    appendChecksum(sizeof(std::uint64_t));
    log.append(start).append(rest);
    appendChecksum(start.size() + rest.size());
}

/// Noisy falling curves below 2, each with one spike of 9.
void writeLog(const QString& path, int tagCount, int steps, bool isTensor, std::mt19937& random)
{
    std::uniform_real_distribution<float> noise(0, 0.1F);
    std::vector<ScalarField> tags;
    tags.reserve(tagCount);
    for (int tag = 0; tag < tagCount; ++tag)
        tags.emplace_back("train/metric_" + QByteArray::number(tag), isTensor);

    writeFile(path, events::fileHeader());
    QByteArray log;
    for (int step = 1; step <= steps; ++step) {
        const QByteArray start =
            events::doubleField(1, events::startTime + step / 4.0) + events::integerField(2, step);
        const float trend = step == 2 * steps / 3 ? 9 : std::exp(-3 * float(step) / float(steps));
        for (ScalarField& tag : tags)
            appendRecord(log, start, tag.holding(trend == 9 ? trend : trend + noise(random)));
        if (log.size() > 1 << 22 || step == steps)
            appendToFile(path, std::exchange(log, {}));
    }
}

void writeLogs(const QString& folder, const QStringList& shape)
{
    std::mt19937 random(1);
    for (int run = 0; run < shape[0].toInt(); ++run) {
        const QString path = QString("%1/run%2/events.out.tfevents.1700000000.host").arg(folder).arg(run);
        writeLog(path, shape[1].toInt(), shape[2].toInt(), shape[3] == "tf2", random);
    }
}

/// Square bfloat16 matrices. Those of different seeds differ by a few percent.
void writeTensors(const QString& path, int count, qint64 side, unsigned seed)
{
    std::mt19937 common(0);
    std::mt19937 own(seed);
    std::uniform_real_distribution<float> weight(-0.05F, 0.05F);
    QList<std::uint16_t> values(side * side);
    for (std::uint16_t& value : values)
        value = std::uint16_t(std::bit_cast<std::uint32_t>(weight(common) + weight(own) / 20) >> 16);
    const QByteArray matrix = events::packed(values);

    const QString entry =
        R"("blocks.%1.layer%2.weight":{"dtype":"BF16","shape":[%3,%3],"data_offsets":[%4,%5]})";
    QStringList entries;
    for (int index = 0; index < count; ++index) {
        const qint64 offset = index * matrix.size();
        entries << entry.arg(index / 10).arg(index % 10).arg(side).arg(offset).arg(offset + matrix.size());
    }
    writeFile(path, safetensorsFile('{' + entries.join(',').toUtf8() + '}'));
    for (int index = 0; index < count; ++index)
        appendToFile(path, matrix);
}

bool makeInput(const QStringList& words)
{
    if (words.size() == 6 && words[1] == "logs")
        writeLogs(words[0], words.mid(2));
    else if (words.size() == 5 && words[1] == "tensors")
        writeTensors(words[0], words[2].toInt(), words[3].toInt(), words[4].toUInt());
    else
        return false;
    return true;
}

} // namespace
} // namespace tensorscope::testing

int main(int argc, char** argv)
{
    if (tensorscope::testing::makeInput(QStringList(argv + 1, argv + argc)))
        return 0;
    std::puts("Usage: make_input FOLDER logs RUNS TAGS STEPS torch|tf2\n"
              "       make_input FILE tensors COUNT SIDE SEED");
    return 2;
}
