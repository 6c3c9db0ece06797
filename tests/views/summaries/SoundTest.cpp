#include "model/sound/Sound.h"

#include "support/Driver.h"
#include "support/EventWriter.h"
#include "support/Fixtures.h"
#include "support/Suite.h"
#include "views/plot/PlotWidget.h"

namespace tensorscope::testing {

/// ALSA is given a configuration of the test's own, so no real device is ever opened.
class SoundTest : public QObject {
    Q_OBJECT

    static QByteArray wave(const QByteArray& samples)
    {
        using events::raw;
        return "RIFF" + raw(qint32(36 + samples.size())) + "WAVEfmt " + raw<qint32>(16) + raw<qint16>(1)
             + raw<qint16>(1) + raw<qint32>(8000) + raw<qint32>(16000) + raw<qint16>(2) + raw<qint16>(16)
             + "data" + raw(qint32(samples.size())) + samples;
    }

    static QString logOf(const Scratch& scratch, const QByteArrayList& clips)
    {
        QByteArray log = events::fileHeader();
        for (const QByteArray& clip : clips)
            log += events::summary("voice", 0, events::field(6, events::field(4, clip)));
        return scratch.write("events.out.tfevents.1", log);
    }

private slots:
    void cleanup() { qunsetenv("ALSA_CONFIG_PATH"); }

    void oneLoudSampleShowsInTheEnvelope()
    {
        QList<qint16> samples(8000);
        samples[4321] = -16384;
        const Sound sound = decodeSound(wave(events::packed(samples)));
        QCOMPARE(sound.description(), "1 s, 8000 Hz, mono");
        const std::vector<Interval> envelope = sound.envelope(10);
        QCOMPARE(envelope[5], (Interval{-0.5, 0}));
        QCOMPARE(envelope[6], (Interval{0, 0}));
    }

    void theDeviceGetsTheChosenClipsSamples()
    {
        const Scratch scratch;
        qputenv("ALSA_CONFIG_PATH",
                scratch
                    .write("file.conf", "pcm.default { type file slave.pcm { type null } file '"
                                            + scratch.path("heard").toUtf8() + "' }")
                    .toUtf8());
        const QByteArray samples = events::packed<qint16>({0, 32767, -32768, 5, -5}).repeated(200);
        Driver driver({logOf(scratch, {wave(QByteArray(400, 'x')), wave(samples)})});
        driver.choose("Clip", "Clip 1");
        QCOMPARE(driver.find<PlotWidget>("Waveform").figure().panels.front().x.scale.range().high, 0.125);
        driver.click("Play");
        QCOMPARE(contentsOf(scratch.path("heard")), samples);
    }

    void theWindowSaysWhenThereIsNoDevice()
    {
        const Scratch scratch;
        qputenv("ALSA_CONFIG_PATH", scratch.write("none.conf", "").toUtf8());
        Driver driver({logOf(scratch, {wave(QByteArray(400, 'x'))})});
        driver.click("Play");
        VERIFY_CONTAINS(driver.visibleText(), "There is no sound device");
    }

    void aDamagedClipCanOnlyBeSaved()
    {
        const Scratch scratch;
        VERIFY_CONTAINS(errorOf([] { decodeSound(wave("ab").left(30)); }), "cannot be decoded");
        const Driver driver({logOf(scratch, {"no sound at all"})});
        QVERIFY(!driver.find("Play").isEnabled() && driver.find("Save…").isEnabled());
    }
};

TENSORSCOPE_SUITE(SoundTest);

} // namespace tensorscope::testing

#include "SoundTest.moc"
