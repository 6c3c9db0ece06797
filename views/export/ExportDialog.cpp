#include "views/export/ExportDialog.h"

#include "views/common/Theme.h"
#include "views/export/FigureFile.h"
#include "views/export/FigureSizeForm.h"

#include <QDeadlineTimer>
#include <QFileDialog>
#include <QKeyEvent>
#include <QPainter>

namespace tensorscope {
namespace {

/// Where the last export of this run of the program went.
QString& lastExportFolder()
{
    static QString folder = QDir::currentPath() == "/" ? QDir::homePath() : QDir::currentPath();
    return folder;
}

} // namespace

class ExportDialog::Preview : public QWidget {
public:
    void display(QImage picture, QString caption)
    {
        m_picture = std::move(picture);
        m_caption = std::move(caption);
        update();
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        const Theme& theme = Theme::of(this);
        QPainter painter(this);
        painter.fillRect(rect(), blend(theme.panel, theme.border, 0.55));
        const QRect room = rect().adjusted(20, 20, -20, -40);
        painter.setPen(theme.mutedText);
        if (m_picture.isNull())
            return painter.drawText(room, Qt::AlignCenter | Qt::TextWordWrap, m_caption);

        QRect page(QPoint(), m_picture.size().scaled(room.size(), Qt::KeepAspectRatio));
        page.moveCenter(room.center());
        painter.drawImage(page, m_picture.scaled(page.size() * devicePixelRatioF(), Qt::IgnoreAspectRatio,
                                                 Qt::SmoothTransformation));
        painter.drawText(QRect(room.left(), page.bottom() + 6, room.width(), 22), Qt::AlignCenter, m_caption);
    }

private:
    QImage m_picture;
    QString m_caption;
};

ExportDialog::ExportDialog(ViewContext& context, Exporter& exporter, Figures figures,
                           std::vector<Moment> steps, QWidget* parent)
    : QDialog(parent)
    , m_context(context)
    , m_exporter(exporter)
    , m_figuresFor(std::move(figures))
    , m_steps(std::move(steps))
    , m_preview(new Preview)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Export"));
    resize(1000, 580);
    m_preview->setAccessibleName(tr("Preview"));
    setLayout(vbox({{hbox({makeSide(), divider(Qt::Horizontal), {m_preview, 1}}), 1},
                    divider(),
                    m_banner,
                    makeFooter()}));

    connect(m_figureBox, &QComboBox::activated, this, &ExportDialog::chooseFigure);
    connect(m_kindBox, &QComboBox::activated, this, &ExportDialog::chooseKind);
    connect(&context.session, &Session::changed, this, &ExportDialog::preview);
    connect(m_path, &QLineEdit::textEdited, this, [this](const QString& text) {
        const auto typed = std::ranges::find(m_kinds, suffixOf(text), &Kind::suffix);
        if (typed != m_kinds.end() && typed->suffix != kind().suffix) {
            m_kindBox->setCurrentIndex(int(typed - m_kinds.begin()));
            chooseKind();
        }
    });
    connect(&exporter, &Exporter::finished, this, [this](const Result<QString>& outcome) {
        m_save->setEnabled(true);
        if (std::exchange(m_isSaving, false) && outcome)
            return accept();
        m_banner->showText(outcome ? Banner::Tone::Notice : Banner::Tone::Error,
                           outcome ? *outcome : sentence(outcome.error()));
    });
    chooseFigure();
}

QWidget* ExportDialog::makeSide()
{
    for (const FigureRecipe& figure : m_figures)
        m_figureBox->addItem(figure.name.left(200));

    m_panel->addSection(tr("What"));
    m_panel->addRow(tr("Figure"), m_figureBox);
    m_panel->addRow(tr("Format"), m_kindBox);
    m_panel->addRow({}, m_everyStep, tr("The step goes at the end of each file's name"));
    m_turntable->addItem(tr("Off"), 0);
    for (const int frames : {12, 36, 60, 120, 360})
        m_turntable->addItem(tr("%1 frames").arg(frames), frames);
    m_panel->addRow(tr("Turntable"), m_turntable, tr("Numbered files, from a camera that goes once around"));
    // A series is of one kind or the other.
    connect(m_turntable, &QComboBox::activated, m_everyStep, [this] { m_everyStep->setChecked(false); });
    connect(m_everyStep, &QCheckBox::clicked, m_turntable, [this] { m_turntable->setCurrentIndex(0); });
    m_sizeRows << m_panel->addSection(tr("Size")) << addFigureSizeControls(*m_panel, m_context.session);
    m_titleRows = addFigureTitleControls(*m_panel, m_context.session);
    m_panel->setFixedWidth(300);
    return m_panel;
}

QLayout* ExportDialog::makeFooter()
{
    m_copyPicture = pushButton(tr("Copy Picture"), {}, [this] { m_exporter.copyPicture(recipe()); });
    m_copyCommand =
        pushButton(tr("Copy as Command"), {}, [this] { m_exporter.copyCommand(recipe(), path()); });
    m_path->setAccessibleName(tr("File"));
    m_save = pushButton(tr("Save"), {}, [this] { save(false); });
    m_save->setFont(figureFont(13, QFont::DemiBold));
    connect(m_path, &QLineEdit::returnPressed, m_save, &QPushButton::click);
    return hbox({m_copyPicture,
                 m_copyCommand,
                 Gap{10},
                 {m_path, 1},
                 pushButton(tr("Browse…"), {}, [this] { browse(); }),
                 pushButton(tr("Cancel"), {}, [this] { reject(); }),
                 m_save},
                {12, 10, 12, 10}, 8);
}

const FigureRecipe& ExportDialog::recipe() const
{
    return m_figures[m_figureBox->currentIndex()];
}

const ExportDialog::Kind& ExportDialog::kind() const
{
    return m_kinds[m_kindBox->currentIndex()];
}

QString ExportDialog::path() const
{
    QString typed = m_path->text().trimmed();
    if (typed.startsWith("~/"))
        typed = QDir::homePath() + typed.sliced(1);
    return suffixOf(typed) == kind().suffix ? typed : typed + '.' + kind().suffix;
}

/// A figure's command holds all that it depends on. One without a command may well differ.
bool ExportDialog::differsByStep() const
{
    if (m_steps.size() < 2)
        return false;
    Workspace workspace = m_context.workspace();
    const auto isSameAt = [&](const Moment& step) {
        workspace.cursor = step;
        const std::vector<FigureRecipe> figures = m_figuresFor(workspace);
        return std::ranges::count(figures, recipe().command, &FigureRecipe::command) > 0;
    };
    return recipe().command.isEmpty() || !isSameAt(m_steps.front()) || !isSameAt(m_steps.back());
}

void ExportDialog::chooseFigure()
{
    const QString previous = m_kindBox->currentText();
    m_kinds.clear();
    m_kindBox->clear();
    const QStringList formats = recipe().isPixelsOnly ? QStringList{"png"} : QStringList{"png", "svg", "pdf"};
    for (const QString& suffix : recipe().prepare ? formats : QStringList()) {
        m_kinds.push_back({suffix});
        m_kindBox->addItem(suffix.toUpper());
    }
    for (std::size_t index = 0; index < recipe().data.size(); ++index) {
        m_kinds.push_back({recipe().data[index].suffix, index});
        m_kindBox->addItem(
            QString("%1 (.%2)").arg(recipe().data[index].description, recipe().data[index].suffix));
    }
    m_kindBox->setCurrentText(previous);
    m_path->setText(lastExportFolder() + '/' + fileNameFor(recipe()));
    m_panel->setRowVisible(m_everyStep, differsByStep());
    m_copyCommand->setEnabled(!recipe().command.isEmpty());
    m_copyPicture->setEnabled(bool(recipe().prepare));
    chooseKind();
}

void ExportDialog::chooseKind()
{
    if (suffixOf(m_path->text()) != kind().suffix)
        m_path->setText(withoutSuffix(m_path->text()) + '.' + kind().suffix);
    m_panel->setRowVisible(m_turntable, recipe().turned && !kind().data);
    m_panel->setRowsVisible(m_sizeRows, !kind().data);
    m_panel->setRowsVisible(m_titleRows, !kind().data && !recipe().isPixelsOnly);
    m_banner->clear();
    preview();
}

void ExportDialog::preview()
{
    const Result<FigureStyle> style =
        attempt([this] { return m_context.workspace().spec<FigureOptions>().style(); });
    if (!style || !recipe().prepare) {
        m_previewJob.cancel();
        return m_preview->display({}, style ? tr("This has data, but no picture") : sentence(style.error()));
    }
    const QSize pixels = style->pixelSize();
    const QSizeF millimetres = style->size * 25.4 / 96;
    const QString caption = kind().data ? tr("The data behind this figure, in full")
                                        : tr("%1 × %2 pixels, %3 × %4 mm")
                                              .arg(pixels.width())
                                              .arg(pixels.height())
                                              .arg(millimetres.width(), 0, 'f', 0)
                                              .arg(millimetres.height(), 0, 'f', 0);
    FigureStyle shown = *style;
    shown.isPreview = true;
    shown.scale = std::min(2 * devicePixelRatioF(), 1600 / std::max(shown.size.width(), shown.size.height()));
    const auto prepare = [figure = recipe(), shown](const Task& task) { return figure.prepare(shown, task); };
    m_previewJob.start(prepare, [this, shown, caption](const Result<Painting>& painting) {
        const Result<DraftImage> draft = painting.and_then(
            [&](const Painting& paint) { return attempt([&] { return draftImage(paint, shown); }); });
        if (!draft)
            return m_preview->display({}, sentence(draft.error()));
        const auto finish = [draft](const Task& task) { return draft->finished(task); };
        m_previewJob.start(finish, [this, caption](const Result<QImage>& picture) {
            m_preview->display(picture.value_or(QImage()), picture ? caption : sentence(picture.error()));
        });
    });
}

void ExportDialog::browse()
{
    const QString chosen = QFileDialog::getSaveFileName(this, tr("Export To"), path(), "*." + kind().suffix,
                                                        nullptr, QFileDialog::DontConfirmOverwrite);
    if (!chosen.isEmpty())
        m_path->setText(chosen);
}

/// The files of one press of Save, with all that the dialog's controls said at that moment.
struct ExportDialog::Batch {
    /// For a numbered series, this says which figure, and the path that the numbers go into.
    Exporter::Request model;
    std::size_t figureIndex;
    Workspace workspace;
    /// None for a single file.
    std::vector<Moment> steps;
    /// 0 for no turntable.
    std::size_t frames;
    bool mayReplace;
    std::deque<Exporter::Request> requests;

    bool isComplete() const { return requests.size() == std::max({steps.size(), frames, std::size_t(1)}); }

    void addNext(const Figures& figuresFor)
    {
        if (frames > 0) {
            const std::int64_t frame = std::ssize(requests);
            return requests.push_back({model.recipe.turned(double(frame) / double(frames)), model.data,
                                       numberedPath(model.path, frame, std::int64_t(frames) - 1)});
        }
        if (steps.empty())
            return requests.push_back(model);

        workspace.cursor = steps[requests.size()];
        const Step step = workspace.cursor->step;
        const std::vector<FigureRecipe> figures = figuresFor(workspace);
        const auto named = std::ranges::find(figures, model.recipe.name, &FigureRecipe::name);
        const std::size_t position = named == figures.end() ? figureIndex : named - figures.begin();
        if (position >= figures.size() || (model.data && *model.data >= figures[position].data.size()))
            throw Error(ExportDialog::tr("this figure does not exist at step %1").arg(step));

        requests.push_back(
            {figures[position], model.data, numberedPath(model.path, step, steps.back().step)});
    }
};

void ExportDialog::save(bool mayReplace)
{
    gather(std::make_shared<Batch>(
        Batch{.model = {recipe(), kind().data, path()},
              .figureIndex = std::size_t(m_figureBox->currentIndex()),
              .workspace = m_context.workspace(),
              .steps = m_everyStep->isChecked() && m_everyStep->isVisible() ? m_steps : std::vector<Moment>(),
              .frames = m_turntable->isVisible() ? m_turntable->currentData().toUInt() : 0,
              .mayReplace = mayReplace}));
}

/// Only the GUI thread may ask a page for its figures, so a long series is gathered a little at a time.
void ExportDialog::gather(const std::shared_ptr<Batch>& batch)
{
    const QDeadlineTimer turn(15);
    QStringList paths;
    do {
        if (const Result<void> added = attempt([&] { batch->addNext(m_figuresFor); }); !added)
            return m_banner->showProblem(added.error());
        if (!batch->mayReplace)
            paths << batch->requests.back().path;
    } while (!batch->isComplete() && !turn.hasExpired());

    const auto findExisting = [paths](const Task& task) {
        for (const QString& file : paths) {
            task.throwIfStopped();
            if (QFileInfo::exists(file))
                return file;
        }
        return QString();
    };
    m_checkJob.start(findExisting, [this, batch](const Result<QString>& existing) {
        if (!existing)
            return;
        if (!existing->isEmpty()) {
            m_banner->showText(Banner::Tone::Warning, tr("%1 exists already.").arg(*existing));
            return m_banner->offer(tr("Replace"), [this] { save(true); });
        }
        if (!batch->isComplete())
            return gather(batch);

        lastExportFolder() = QFileInfo(batch->model.path).absolutePath();
        m_isSaving = true;
        m_save->setEnabled(false);
        m_banner->showText(Banner::Tone::Notice, tr("Writing…"));
        m_exporter.write(std::move(batch->requests));
    });
}

void ExportDialog::reject()
{
    m_checkJob.cancel();
    if (m_isSaving)
        m_exporter.cancel();
    QDialog::reject();
}

void ExportDialog::keyPressEvent(QKeyEvent* event)
{
    // Return in a size box applies the size, and must not press a button as well.
    if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter)
        QDialog::keyPressEvent(event);
}

} // namespace tensorscope
