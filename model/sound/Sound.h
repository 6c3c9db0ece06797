#pragma once

#include "model/core/Interval.h"
#include "model/core/Task.h"

#include <vector>

// Logged sound. These are for workers.
namespace tensorscope {

struct Sound {
    static constexpr std::int64_t mostSamples = std::int64_t(1) << 27;

    int rate = 1;
    int channels = 1;
    /// Frame by frame, with full scale at ±1.
    std::vector<float> samples;

    std::int64_t frames() const { return std::ssize(samples) / channels; }
    double seconds() const { return double(frames()) / rate; }
    /// `1.5 s, 16000 Hz, mono`
    QString description() const;
    /// The finite extremes of all channels, in at most so many equal stretches, each of which reaches to the
    /// next.
    std::vector<Interval> envelope(std::int64_t stretches) const;
};

/// Of a whole file, which TensorFlow and PyTorch log as WAV.
Sound decodeSound(const QByteArray& file);
/// Returns when it has been heard, and reports how far it is. Throws if there is no sound device.
void playSound(const Sound& sound, const Task& task);

/// All that needs libsndfile and ALSA. The folder alsa/ implements it.
struct SoundModule {
    static constexpr auto moduleName = "sound";

    Sound (*decode)(const QByteArray& file);
    void (*play)(const Sound& sound, const Task& task);
};

} // namespace tensorscope
