#include "model/sound/Sound.h"
#include "views/export/Writing.h"
#include "views/pages/curves/summaries/SummaryCards.h"
#include "views/pages/curves/summaries/Waveform.h"

#include <QFileDialog>
#include <QRegularExpression>
#include <QTimer>

namespace tensorscope {
namespace {

struct Clips {
    LoggedValues values;
    std::vector<Result<Waveform>> waveforms;
};

Clips clipsOf(LoggedValues& values, const Task& task)
{
    Clips clips{values};
    for (const Tensor& clip : values.tensors) {
        task.throwIfStopped();
        clips.waveforms.push_back(attempt([&] { return Waveform::of(clip); }));
    }
    return clips;
}

class SoundPanel : public QWidget {
public:
    /// `report` shows a failure, or clears the last one.
    SoundPanel(ViewContext& context, QString tag, std::function<void(const Result<void>&)> report)
        : m_context(context)
        , m_tag(std::move(tag))
        , m_report(std::move(report))
    {
        m_plot->setAccessibleName(tr("Waveform"));
        m_choice->setAccessibleName(tr("Clip"));
        m_summary->setFont(figureFont(12));
        setLayout(vbox({{m_plot, 1}, hbox({m_play, m_choice, {m_summary, 1}, m_save}, {}, 6)}));
        connect(m_choice, &QComboBox::activated, this, &SoundPanel::showClip);
        connect(&m_playhead, &QTimer::timeout, m_plot, qOverload<>(&QWidget::update));
        m_plot->setOverlay([this](QPainter& painter, const QRectF& area, const Theme& theme) {
            const double x = area.left() + std::max(0.0, m_playJob.progress()) * area.width();
            if (m_playJob.isRunning())
                painter.fillRect(QRectF(x, area.top(), 1, area.height()), theme.text);
        });
    }

    void display(Clips clips)
    {
        // A log that grows is read again, which must not cut its sound off.
        if (clips.values.step != m_clips.values.step
            || clips.values.run.address != m_clips.values.run.address)
            stop();
        m_clips = std::move(clips);
        QStringList names;
        for (std::size_t clip = 0; clip < m_clips.waveforms.size(); ++clip)
            names << tr("Clip %1").arg(clip);
        const int chosen = m_choice->currentIndex();
        setChoices(*m_choice, names);
        m_choice->setCurrentIndex(chosen > 0 && chosen < names.size() ? chosen : 0);
        m_choice->setVisible(names.size() > 1);
        showClip();
    }

protected:
    void hideEvent(QHideEvent*) override { stop(); }

private:
    const Tensor& clip() const { return m_clips.values.tensors[m_choice->currentIndex()]; }

    void showClip()
    {
        const Result<Waveform> waveform = m_clips.waveforms.empty()
                                            ? tl::unexpected(Error(tr("nothing was logged at this step")))
                                            : m_clips.waveforms[m_choice->currentIndex()];
        if (waveform)
            m_plot->setFigure(
                {.panels = {waveform->panel(m_clips.values.run.color)}, .padding = {0, 0, 8, 2}});
        else
            m_plot->setFigure({}, sentence(waveform.error()));
        m_summary->setText(waveform ? waveform->description : QString());
        m_play->setEnabled(waveform.has_value());
        m_save->setEnabled(!m_clips.waveforms.empty());
    }

    void play()
    {
        const auto work = [file = clip()](const Task& task) {
            playSound(decodeSound(file.readStrings().value(0)), task);
            return true;
        };
        m_playJob.start(work, [this](const Result<bool>& played) {
            stop();
            m_report(played.map([](bool) {}));
        });
        m_play->setText(tr("Stop"));
        m_playhead.start(30);
    }

    void stop()
    {
        m_playJob.cancel();
        m_playhead.stop();
        m_play->setText(tr("Play"));
        m_plot->update();
    }

    void save()
    {
        static const QRegularExpression unsafe(R"([^\w-]+)");
        QString name = m_tag + '-' + QString::number(m_clips.values.step);
        if (m_choice->count() > 1)
            name += '-' + QString::number(m_choice->currentIndex());
        auto* dialog = new QFileDialog(this, tr("Save the sound"), name.replace(unsafe, "_") + ".wav",
                                       tr("Sound (*.wav)"));
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setAcceptMode(QFileDialog::AcceptSave);
        connect(dialog, &QFileDialog::fileSelected, this, [this, sound = clip()](const QString& path) {
            const auto write = [sound, path, writeFile = m_context.fileWriter()](const Task&) {
                writeFile(path, [&](QIODevice& file) { writeBytes(file, sound.readStrings().value(0)); });
                return path;
            };
            m_saveJob.start(write, [this](const Result<QString>& saved) {
                m_report(saved.map(
                    [this](const QString& file) { m_context.showMessage(tr("Saved %1").arg(file)); }));
            });
        });
        dialog->open();
    }

    ViewContext& m_context;
    QString m_tag;
    std::function<void(const Result<void>&)> m_report;
    Clips m_clips;
    PlotWidget* m_plot = new PlotWidget;
    QComboBox* m_choice = choiceBox();
    QLabel* m_summary = elidedNote();
    QPushButton* m_play = pushButton(tr("Play"), {}, [this] { m_playJob.isRunning() ? stop() : play(); });
    QPushButton* m_save = pushButton(tr("Save…"), {}, [this] { save(); });
    QTimer m_playhead;
    LatestJob m_playJob{m_context.activity, tr("Playing")};
    LatestJob m_saveJob{m_context.activity, tr("Saving the sound")};
};

class SoundCard : public RunPanelsCard {
public:
    SoundCard(PageState& state, const Card& card)
        : RunPanelsCard(state, card, {300, 130})
    {
    }

private:
    void load(const Request& request) override { loadEach<SoundPanel>(request, clipsOf); }

    QWidget* makePanel() override
    {
        return new SoundPanel(state().view, card().title(),
                              [this](const Result<void>& outcome) { accept(outcome); });
    }
};

} // namespace

CardFrame* makeSoundCard(PageState& state, const Card& card)
{
    return new SoundCard(state, card);
}

} // namespace tensorscope
