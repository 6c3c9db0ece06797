#include "app/dialogs/RawDialog.h"

#include "model/core/Numbers.h"
#include "readers/containers/io/Location.h"
#include "readers/containers/remote/Remotes.h"
#include "readers/formats/raw/RawDump.h"

#include <QDialogButtonBox>
#include <QFormLayout>

namespace tensorscope {

RawDialog::RawDialog(Activity& activity, SourceSpec source, QWidget* parent)
    : QDialog(parent)
    , m_source(std::move(source))
    , m_pane(new HeatmapPane(activity))
    , m_suggestJob(activity, tr("Looking at the file"))
    , m_previewJob(activity, tr("Reading the dump"))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Read %1 as a Raw Dump").arg(m_source.name));
    resize(900, 540);
    fitToScreen(*this);
    m_stack->setBackgroundRole(QPalette::Base);
    m_stack->setAutoFillBackground(true);
    QWidget* side = widgetWith(makeForm());
    side->setFixedWidth(290);
    setLayout(hbox({side, divider(Qt::Horizontal), {m_stack, 1}}));

    connect(m_pane, &HeatmapPane::zoomAsked, m_pane, &HeatmapPane::setZoom);
    connect(m_dtype, &QComboBox::activated, this, &RawDialog::preview);
    connect(m_shape, &QLineEdit::textEdited, this, &RawDialog::preview);
    connect(m_offset, &QLineEdit::textEdited, this, &RawDialog::suggest);
    connect(m_bigEndian, &QCheckBox::clicked, this, &RawDialog::preview);
    connect(m_fortran, &QCheckBox::clicked, this, &RawDialog::preview);
    connect(m_suggestions, &QListWidget::currentRowChanged, this, [this](int row) {
        if (row < 0)
            return;
        m_dtype->setCurrentText(dtypeName(m_suggested[row].dtype));
        m_shape->setText(Spelling<Shape>::write(m_suggested[row].shape));
        preview();
    });
    if (m_source.raw)
        setLayoutControls(*m_source.raw);
    suggest();
}

QLayout* RawDialog::makeForm()
{
    m_dtype->addItems(numericDtypeNames());
    m_dtype->setCurrentText(dtypeName(DType::Float32));
    m_shape->setPlaceholderText(tr("4, 8 or -1, 256"));
    m_suggestions->setAccessibleName(tr("Layouts that fit"));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    m_open = buttons->button(QDialogButtonBox::Open);
    m_open->setEnabled(false);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto* form = new QFormLayout;
    const std::array<std::pair<QString, QWidget*>, 4> rows{{{tr("File size"), m_size},
                                                            {tr("Type"), m_dtype},
                                                            {tr("Shape"), m_shape},
                                                            {tr("Skip bytes"), m_offset}}};
    for (const auto& [label, widget] : rows) {
        widget->setAccessibleName(label);
        form->addRow(mutedLabel(label), widget);
    }
    return vbox({form, m_bigEndian, m_fortran, headingLabel(tr("Layouts that fit")), m_suggestions, buttons},
                {14, 14, 14, 14}, 7);
}

void RawDialog::setLayoutControls(const RawLayout& layout)
{
    m_dtype->setCurrentText(dtypeName(layout.dtype));
    m_shape->setText(Spelling<Shape>::write(layout.shape));
    m_offset->setText(QString::number(layout.offset));
    m_bigEndian->setChecked(layout.isBigEndian);
    m_fortran->setChecked(layout.isFortran);
}

RawLayout RawDialog::typedLayout() const
{
    const std::int64_t offset =
        m_offset->text().isEmpty() ? 0 : Spelling<std::int64_t>::read(m_offset->text());
    return {*dtypeNamed(m_dtype->currentText()), Spelling<Shape>::read(m_shape->text()), offset,
            m_bigEndian->isChecked(), m_fortran->isChecked()};
}

void RawDialog::suggest()
{
    using Suggestions = std::pair<std::int64_t, std::vector<RawLayout>>;
    const auto work = [path = m_source.path,
                       offset = parseInteger(m_offset->text()).value_or(0)](const Task&) {
        const std::int64_t size = locationOf(path).bytes().size();
        return Suggestions{size, offset >= 0 && offset < size ? suggestRawLayouts(size, offset)
                                                              : std::vector<RawLayout>()};
    };
    m_suggestJob.start(work, [this](const Result<Suggestions>& result) {
        m_suggestions->clear();
        m_suggested = result ? result->second : std::vector<RawLayout>();
        m_size->setText(result ? tr("%1 bytes").arg(groupedText(result->first)) : QString());
        for (const RawLayout& layout : m_suggested)
            m_suggestions->addItem(dtypeName(layout.dtype) + ' ' + shapeText(layout.shape));
        if (m_shape->text().isEmpty() && !m_suggested.empty())
            m_suggestions->setCurrentRow(0);
        else
            preview();
    });
}

void RawDialog::preview()
{
    const Result<RawLayout> layout = attempt([this] { return typedLayout(); });
    const auto work = [layout, source = m_source](const Task& task,
                                                  const LatestJob::Publish<HeatmapScenePointer>& publish) {
        if (!layout)
            throw Error(layout.error());
        const Tensor tensor = rawTensor(locationOf(source.path), *layout);
        // The layout fits, so the file can be opened without waiting for its picture.
        publish(nullptr);
        const auto heatmap =
            std::make_shared<Heatmap>(ArrangedTensor(tensor, defaultArrangement(tensor.shape())), task);
        return makeHeatmapScene(heatmap, {}, source.name,
                                tensor.storedType() + ' ' + shapeText(tensor.shape()), task);
    };
    m_open->setEnabled(false);
    m_previewJob.startInStages<HeatmapScenePointer>(work, [this,
                                                           layout](const Result<HeatmapScenePointer>& scene) {
        m_open->setEnabled(scene.has_value());
        m_stack->setCurrentIndex(scene ? 0 : 1);
        if (!scene)
            return m_problem->setText(tr("This layout does not fit"), sentence(Error(scene.error().cause())));
        m_source.raw = *layout;
        m_pane->setZoom(std::nullopt);
        if (*scene)
            m_pane->setScene(*scene);
    });
}

} // namespace tensorscope
