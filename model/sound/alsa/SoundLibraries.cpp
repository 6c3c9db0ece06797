#include "model/core/Module.h"
#include "model/core/Numbers.h"
#include "model/sound/Sound.h"

#include <QBuffer>

#include <alsa/asoundlib.h>
#include <sndfile.h>

#include <cmath>
#include <mutex>
#include <span>

namespace tensorscope {
namespace {

QBuffer& bufferOf(void* user)
{
    return *static_cast<QBuffer*>(user);
}

sf_count_t seekIn(sf_count_t offset, int origin, void* user)
{
    QBuffer& buffer = bufferOf(user);
    const qint64 from = origin == SEEK_SET ? 0 : origin == SEEK_CUR ? buffer.pos() : buffer.size();
    buffer.seek(from + std::clamp<qint64>(offset, -from, buffer.size() - from));
    return buffer.pos();
}

Sound decodeFile(const QByteArray& bytes)
{
    // The library keeps the reason for a failure to open in one place for all threads.
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    QBuffer buffer;
    buffer.setData(bytes);
    buffer.open(QIODevice::ReadOnly);
    SF_VIRTUAL_IO access{
        .get_filelen = [](void* user) -> sf_count_t { return bufferOf(user).size(); },
        .seek = seekIn,
        .read = [](void* out, sf_count_t count, void* user) -> sf_count_t {
            return bufferOf(user).read(static_cast<char*>(out), count);
        },
        .tell = [](void* user) -> sf_count_t { return bufferOf(user).pos(); },
    };
    SF_INFO info{};
    const std::unique_ptr<SNDFILE, decltype(&sf_close)> file(
        sf_open_virtual(&access, SFM_READ, &info, &buffer), sf_close);
    if (!file)
        throw Error(Text::tr("the sound cannot be decoded: %1").arg(QString::fromUtf8(sf_strerror(nullptr))));
    if (info.frames > Sound::mostSamples / info.channels)
        throw Error(
            Text::tr("the sound is past the limit of %1 samples").arg(groupedText(Sound::mostSamples)));

    Sound sound{info.samplerate, info.channels, std::vector<float>(info.frames * info.channels)};
    sound.samples.resize(sf_readf_float(file.get(), sound.samples.data(), info.frames) * info.channels);
    return sound;
}

/// ALSA would print its troubles on standard error, besides returning them.
void keepQuiet(const char*, int, const char*, int, const char*, ...) {
} // NOLINT(modernize-avoid-variadic-functions)

void playOnDevice(const Sound& sound, const Task& task)
{
    const auto require = [](long status, const QString& what) {
        if (status < 0)
            throw Error(what.arg(QString::fromUtf8(snd_strerror(int(status)))));
    };
    snd_lib_error_set_handler(keepQuiet);
    snd_pcm_t* opened = nullptr;
    require(snd_pcm_open(&opened, "default", SND_PCM_STREAM_PLAYBACK, 0),
            Text::tr("there is no sound device to play on (ALSA: %1). Save the clip to hear it elsewhere"));
    const std::unique_ptr<snd_pcm_t, decltype(&snd_pcm_close)> device(opened, snd_pcm_close);
    constexpr unsigned latencyMicroseconds = 100'000;
    require(snd_pcm_set_params(opened, SND_PCM_FORMAT_S16, SND_PCM_ACCESS_RW_INTERLEAVED, sound.channels,
                               sound.rate, 1, latencyMicroseconds),
            Text::tr("the sound device cannot play this rate or so many channels (ALSA: %1)"));

    // In short pieces, between which it can be stopped.
    const std::int64_t pieceFrames = std::max(1, sound.rate / 50);
    std::vector<std::int16_t> piece;
    for (std::int64_t frame = 0; frame < sound.frames();) {
        task.throwIfStopped();
        const std::int64_t count = std::min(pieceFrames, sound.frames() - frame);
        piece.clear();
        for (const float sample :
             std::span(sound.samples).subspan(frame * sound.channels, count * sound.channels))
            piece.push_back(std::isnan(sample) ? 0
                                               : std::int16_t(std::clamp(sample * 32768, -32768.F, 32767.F)));
        const snd_pcm_sframes_t written = snd_pcm_writei(opened, piece.data(), count);
        if (written < 0)
            require(snd_pcm_recover(opened, int(written), 1), Text::tr("the sound device failed (ALSA: %1)"));
        frame += std::max<snd_pcm_sframes_t>(written, 0);
        snd_pcm_sframes_t unheard = 0;
        snd_pcm_delay(opened, &unheard);
        task.report(double(frame - unheard), double(sound.frames()));
    }
    snd_pcm_drain(opened);
}

} // namespace
} // namespace tensorscope

const void* tensorscopeModuleTable()
{
    static constexpr tensorscope::SoundModule table{tensorscope::decodeFile, tensorscope::playOnDevice};
    return &table;
}
