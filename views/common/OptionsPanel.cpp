#include "views/common/OptionsPanel.h"

#include "model/core/Numbers.h"
#include "views/common/Banner.h"
#include "views/common/Widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSlider>

namespace tensorscope {

Binding<bool> negated(const Binding<bool>& binding)
{
    return {[binding] { return !binding.get(); }, [binding](bool isOn) { binding.set(!isOn); }};
}

OptionsPanel::OptionsPanel(Session& session, QWidget* parent)
    : QWidget(parent)
    , m_session(session)
    , m_form(new QFormLayout(this))
{
    m_form->setContentsMargins(12, 8, 12, 12);
    m_form->setHorizontalSpacing(10);
    m_form->setVerticalSpacing(5);
    m_form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    m_form->setLabelAlignment(Qt::AlignLeft | Qt::AlignVCenter);
}

void OptionsPanel::follow(const std::function<void()>& update)
{
    update();
    connect(&m_session, &Session::changed, this, update);
}

QLabel* OptionsPanel::addSection(const QString& title)
{
    QLabel* label = headingLabel(title);
    label->setContentsMargins(0, m_form->rowCount() == 0 ? 2 : 10, 0, 2);
    m_form->addRow(label);
    return label;
}

void OptionsPanel::addRow(const QString& label, QWidget* widget, const QString& tip)
{
    widget->setToolTip(plainTip(tip));
    if (label.isEmpty())
        return m_form->addRow(widget);
    widget->setAccessibleName(label);
    QLabel* name = mutedLabel(label);
    name->setToolTip(plainTip(tip));
    m_form->addRow(name, widget);
}

void OptionsPanel::setRowVisible(QWidget* control, bool visible)
{
    while (control->parentWidget() != this)
        control = control->parentWidget();
    m_form->setRowVisible(control, visible);
}

void OptionsPanel::setRowsVisible(const QWidgetList& controls, bool visible)
{
    for (QWidget* control : controls)
        setRowVisible(control, visible);
}

QCheckBox* OptionsPanel::addCheck(const QString& label, const Binding<bool>& binding, const QString& tip)
{
    auto* box = new QCheckBox(label);
    box->setAccessibleName(label);
    connect(box, &QCheckBox::clicked, this, binding.set);
    follow([box, binding] { box->setChecked(binding.get()); });
    addRow({}, box, tip);
    return box;
}

QComboBox* OptionsPanel::addChoice(const QString& label, const QStringList& items,
                                   const Binding<int>& binding, const QString& tip)
{
    QComboBox* box = choiceBox();
    box->addItems(items);
    connect(box, &QComboBox::activated, this, binding.set);
    follow([box, binding] { box->setCurrentIndex(binding.get()); });
    addRow(label, box, tip);
    return box;
}

QSlider* OptionsPanel::addSlider(const QString& label, Interval range, double step,
                                 const Binding<double>& binding, const QString& tip)
{
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setRange(0, int(std::lround(range.size() / step)));
    QLabel* reading = plainLabel();
    reading->setMinimumWidth(40);
    reading->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    follow([=] {
        const QSignalBlocker quiet(slider);
        slider->setValue(int(std::lround((binding.get() - range.low) / step)));
        reading->setText(roundedText(binding.get()));
    });
    // Rounded, so that 0.6 is saved as 0.6 and not as 60 × 0.01.
    connect(slider, &QSlider::valueChanged, this,
            [=](int position) { binding.set(roundedText(range.low + position * step, 12).toDouble()); });

    auto* row = new QWidget;
    QHBoxLayout* layout = tightRow(row);
    layout->addWidget(slider, 1);
    layout->addWidget(reading);
    addRow(label, row, tip);
    row->setAccessibleName({});
    slider->setAccessibleName(label);
    return slider;
}

QLineEdit* OptionsPanel::addText(const QString& label, const QString& placeholder,
                                 const Binding<QString>& binding, const QString& tip)
{
    auto* box = new QLineEdit;
    box->setPlaceholderText(placeholder);
    box->setTextMargins(3, 0, 0, 0);
    auto* complaint = new Banner;
    addRow(label, box, tip);
    addRow({}, complaint);
    m_form->setRowVisible(complaint, false);

    connect(box, &QLineEdit::editingFinished, this, [=, this] {
        if (!box->isModified())
            return;
        const Result<void> accepted = attempt([&] { binding.set(box->text()); });
        box->setModified(!accepted);
        if (!accepted)
            complaint->showText(Banner::Tone::Error, sentence(accepted.error()));
        m_form->setRowVisible(complaint, !accepted);
    });
    follow([box, binding] {
        if (!box->isModified() && box->text() != binding.get()) {
            box->setText(binding.get());
            box->setCursorPosition(0);
        }
    });
    return box;
}

QPushButton* OptionsPanel::addButton(const QString& label, const std::function<void()>& action,
                                     const QString& tip)
{
    auto* button = new QPushButton(label);
    button->setAccessibleName(label);
    connect(button, &QPushButton::clicked, this, action);
    addRow({}, button, tip);
    return button;
}

QLabel* OptionsPanel::addReading(const QString& label)
{
    QLabel* reading = new ElidedLabel;
    reading->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    addRow(label, reading);
    return reading;
}

} // namespace tensorscope
