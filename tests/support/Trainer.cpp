#include "support/Trainer.h"

#include "support/EventWriter.h"

#include <QBuffer>
#include <QDir>
#include <QImage>

#include <cmath>

namespace tensorscope::testing {
namespace {

constexpr int stepsBetweenSaves = 100;
constexpr int savesKept = 4;
constexpr auto stepTime = std::chrono::milliseconds(20);

QString logOfRun(const QString& run)
{
    return run + "/events.out.tfevents.1700000000.host";
}

QString checkpointOfRun(const QString& run, int step)
{
    return QString("%1/model_%2.npy").arg(run).arg(step, 6, 10, QChar('0'));
}

QByteArray samplePicture(int step)
{
    QImage image(24, 16, QImage::Format_RGB32);
    image.fill(QColor::fromHsv(step % 360, 200, 200));
    QBuffer png;
    image.save(&png, "PNG");
    return png.data();
}

} // namespace

Trainer::Trainer(const Scratch& folder)
    : m_folder(folder)
    , m_thread([this](const std::stop_token& stop) { train(stop); })
{
}

void Trainer::train(const std::stop_token& stop) const
{
    const std::array<std::pair<QString, int>, 2> lengths{{{"long", 3000}, {"short", 700}}};
    for (int tick = 0; !stop.stop_requested(); ++tick) {
        for (const auto& [run, length] : lengths) {
            const int step = tick % length;
            if (step == 0) {
                QDir(m_folder.path(run)).removeRecursively();
                m_folder.write(logOfRun(run), events::fileHeader() + events::hparam("length", length));
            }
            log(run, step);
            if (step % stepsBetweenSaves == 0)
                save(run, step);
        }
        std::this_thread::sleep_for(stepTime);
    }
}

void Trainer::log(const QString& run, int step) const
{
    const float loss = step % 500 == 499 ? NAN : 1 / float(step + 1) + float(step * 7 % 13) / 100;
    QByteArray records = events::scalar("loss", step, loss) + events::tensorScalar("lr", step, 0.01F);
    if (step % 25 == 0) {
        records += events::histogram("weights", step, {-1, 0, 1, 2}, {1, double(step), 3});
        records += events::image("sample", step, samplePicture(step));
        records += events::text("notes", step, "step " + QByteArray::number(step));
        records += events::tensor("activation", step, {2, 2, 2}, {loss, 1, 2, 3, 4, 5, 6, float(step)});
    }
    m_folder.append(logOfRun(run), records);
}

void Trainer::save(const QString& run, int step) const
{
    const int demoStep = step / stepsBetweenSaves % 5 * 600;
    const QByteArray weights = contentsOf(demoPath(checkpointOfRun("toys_fast", demoStep)));
    m_folder.write(checkpointOfRun(run, step), weights.first(weights.size() / 2));
    std::this_thread::sleep_for(stepTime);
    m_folder.append(checkpointOfRun(run, step), weights.sliced(weights.size() / 2));
    QFile::remove(m_folder.path(checkpointOfRun(run, step - savesKept * stepsBetweenSaves)));
}

} // namespace tensorscope::testing
