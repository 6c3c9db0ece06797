#include "views/common/OptionsPanel.h"

#include "model/core/Numbers.h"
#include "views/common/Banner.h"

namespace tensorscope {

Binding<bool> negated(const Binding<bool>& binding)
{
    return {[binding] { return !binding.get(); }, [binding](bool isOn) { binding.set(!isOn); }};
}

OptionsPanel::OptionsPanel(Session& session)
    : m_session(session)
{
    m_grid->setHorizontalSpacing(10);
    m_grid->setVerticalSpacing(5);
    m_grid->setColumnStretch(1, 1);
    setLayout(vbox({m_grid, Gap{.stretch = 1}}, {12, 8, 12, 12}));
    connect(&m_session, &Session::changed, this, &OptionsPanel::followSession);
}

void OptionsPanel::follow(const std::function<void()>& update)
{
    update();
    m_updates.push_back(update);
}

void OptionsPanel::followSession()
{
    for (const std::function<void()>& update : m_updates)
        update();
}

QLabel* OptionsPanel::addSection(const QString& title)
{
    QLabel* label = headingLabel(title);
    label->setContentsMargins(0, m_rows == 0 ? 2 : 10, 0, 2);
    addRow({}, label);
    return label;
}

void OptionsPanel::addRow(const QString& label, QWidget* widget, const QString& tip)
{
    widget->setToolTip(plainTip(tip));
    const int row = m_rows++;
    if (label.isEmpty())
        return m_grid->addWidget(widget, row, 0, 1, 2);
    widget->setAccessibleName(label);
    QLabel* name = mutedLabel(label);
    name->setToolTip(plainTip(tip));
    m_grid->addWidget(name, row, 0);
    m_grid->addWidget(widget, row, 1);
}

void OptionsPanel::setRowVisible(QWidget* control, bool visible)
{
    while (control->parentWidget() != this)
        control = control->parentWidget();
    int row = 0;
    int unused = 0;
    m_grid->getItemPosition(m_grid->indexOf(control), &row, &unused, &unused, &unused);
    m_grid->itemAtPosition(row, 0)->widget()->setVisible(visible);
    control->setVisible(visible);
    // A complaint goes with its box, and comes back with the next mistake.
    const QLayoutItem* below = m_grid->itemAtPosition(row + 1, 0);
    if (auto* complaint = below ? dynamic_cast<Banner*>(below->widget()) : nullptr; complaint && !visible)
        complaint->clear();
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

    QWidget* row = widgetWith(hbox({{slider, 1}, reading}));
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

    connect(box, &QLineEdit::editingFinished, this, [=] {
        if (!box->isModified())
            return;
        const Result<void> accepted = attempt([&] { binding.set(box->text()); });
        box->setModified(!accepted);
        complaint->showText(Banner::Tone::Error,
                            accepted ? QString() : label + ": " + accepted.error().cause());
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
    QPushButton* button = pushButton(label, {}, action);
    button->setAccessibleName(label);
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

QWidgetList OptionsPanel::addReadings(const QString& title, const QStringList& labels)
{
    QWidgetList section{addSection(title)};
    for (const QString& label : labels)
        section << addReading(label);
    return section;
}

void setReadings(const QWidgetList& section, const QStringList& texts)
{
    for (qsizetype row = 1; row < section.size(); ++row)
        static_cast<QLabel*>(section[row])->setText(texts.value(row - 1));
}

} // namespace tensorscope
