#include "model/sound/Sound.h"

#include "model/core/Module.h"
#include "model/core/Numbers.h"

namespace tensorscope {

QString Sound::description() const
{
    const QString layout = channels == 1 ? Text::tr("mono") : Text::tr("%1 channels").arg(channels);
    return Text::tr("%1 s, %2 Hz, %3").arg(roundedText(seconds(), 3), QString::number(rate), layout);
}

std::vector<Interval> Sound::envelope(std::int64_t stretches) const
{
    const std::int64_t count = std::min(stretches, frames());
    std::vector<Interval> extremes(count);
    for (std::int64_t stretch = 0; stretch < count; ++stretch) {
        const std::int64_t end = std::min(frames(), frames() * (stretch + 1) / count + 1) * channels;
        for (std::int64_t index = frames() * stretch / count * channels; index < end; ++index) {
            if (std::isfinite(samples[index]))
                extremes[stretch].include(samples[index]);
        }
    }
    return extremes;
}

Sound decodeSound(const QByteArray& file)
{
    return moduleTable<SoundModule>().decode(file);
}

void playSound(const Sound& sound, const Task& task)
{
    moduleTable<SoundModule>().play(sound, task);
}

} // namespace tensorscope
