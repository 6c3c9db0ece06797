// Writes the large inputs that bench.py times the program on.
#include "readers/formats/tensorflow/wire/Crc32c.h"
#include "support/EventWriter.h"
#include "support/Reading.h"

#include <Eigen/Core>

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

/// Like a captured scene: flat Gaussians of many sizes on some balls and on the ground (z = -1), most of them
/// faint, with a few large ones far off. Their harmonics are of degree 3, and their order is random.
void writeSplats(const QString& path, int count)
{
    QByteArrayList names{"x", "y", "z", "nx", "ny", "nz", "f_dc_0", "f_dc_1", "f_dc_2"};
    for (int index = 0; index < 45; ++index)
        names << "f_rest_" + QByteArray::number(index);
    names += {"opacity", "scale_0", "scale_1", "scale_2", "rot_0", "rot_1", "rot_2", "rot_3"};
    writeFile(path, "ply\nformat binary_little_endian 1.0\ncomment Vertical Axis: z\nelement vertex "
                        + QByteArray::number(count) + "\nproperty float " + names.join("\nproperty float ")
                        + "\nend_header\n");

    std::mt19937 random(1);
    std::normal_distribution<float> normal;
    const auto noise = [&](float deviation) { return deviation * normal(random); };
    QList<float> rows;
    for (int number = 0; number < count; ++number) {
        const auto ball = float(random() % 20);
        const bool isSky = ball == 0;
        const bool isGround = ball > 12;
        Eigen::Vector3f place = Eigen::Vector3f{noise(1), noise(1), noise(1)}.normalized();
        if (isGround)
            place = {noise(1.5F), noise(1.5F), -1};
        else if (isSky)
            place *= 20;
        else
            place = 0.35F * place
                  + Eigen::Vector3f(std::cos(ball * 2.4F), std::sin(ball * 2.4F), ball / 8 - 0.8F);
        const float size = std::log((isSky ? 100.0F : 5.0F) / std::sqrt(float(count))) + noise(0.7F);
        rows += {place.x(), place.y(), place.z() + noise(0.005F), 0, 0, 0};
        for (const float coordinate : place)
            rows << std::sin(6 * coordinate) + noise(0.3F);
        for (int index = 0; index < 45; ++index)
            rows << noise(0.05F);
        rows += {noise(2.5F) - 1, size + noise(0.5F), size + noise(0.5F), size - 2};
        rows += {noise(1), noise(1), noise(1), noise(1)};
        if (rows.size() > 1 << 20 || number + 1 == count)
            appendToFile(path, events::packed(std::exchange(rows, {})));
    }
}

bool makeInput(const QStringList& words)
{
    if (words.size() == 6 && words[1] == "logs")
        writeLogs(words[0], words.mid(2));
    else if (words.size() == 5 && words[1] == "tensors")
        writeTensors(words[0], words[2].toInt(), words[3].toInt(), words[4].toUInt());
    else if (words.size() == 3 && words[1] == "splats")
        writeSplats(words[0], words[2].toInt());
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
              "       make_input FILE tensors COUNT SIDE SEED\n"
              "       make_input FILE splats COUNT");
    return 2;
}
