#include "views/export/LabelForm.h"

namespace tensorscope {
namespace {

/// So that the preview follows each key. Text cannot be mistyped, as a number can.
void applyWhileTyping(QLineEdit* box, const Binding<QString>& binding)
{
    QObject::connect(box, &QLineEdit::textEdited, box, binding.set);
}

template <class Get, class Set>
auto bindPart(const Binding<FigureOptions>& whole, const Get& get, const Set& set)
{
    using Value = std::invoke_result_t<Get, FigureOptions>;
    return Binding<Value>{[=] { return get(whole.get()); },
                          [=](const Value& value) {
                              FigureOptions options = whole.get();
                              set(options, value);
                              whole.set(options);
                          }};
}

Binding<QString> bindFlag(const Binding<FigureOptions>& whole, const QString& flag)
{
    return bindPart(
        whole, [flag](const FigureOptions& options) { return settingsOf(options)[flag].join(' '); },
        [flag](FigureOptions& options, const QString& text) { setFieldText(options, flag, text); });
}

} // namespace

LabelForm::LabelForm(OptionsPanel& panel, Binding<FigureOptions> options)
    : m_panel(panel)
    , m_options(std::move(options))
{
    m_titleRows << panel.addSection(Text::tr("Labels"));
    QLineEdit* title =
        panel.addText(Text::tr("Title"), Text::tr("the figure's own"), bindFlag(m_options, "title"));
    applyWhileTyping(title, bindFlag(m_options, "title"));
    const Binding<bool> hidesTitle = bindPart(
        m_options, [](const FigureOptions& all) { return all.hidesTitle; },
        [](FigureOptions& all, bool hides) { all.hidesTitle = hides; });
    m_titleRows << title << panel.addCheck(Text::tr("No title"), hidesTitle);

    const QString labelTip = Text::tr("Type none to leave it out");
    addBox("x-label", Text::tr("X label"), labelTip);
    addBox("y-label", Text::tr("Y label"), labelTip);
    addBox("right-label", Text::tr("Right label"), labelTip);
    addBox("bar-label", Text::tr("Bar label"), labelTip);
    addBox("x-limits", Text::tr("X limits"), "LO,HI");
    addBox("y-limits", Text::tr("Y limits"), "LO,HI");

    const Binding<int> place = bindPart(
        m_options, [](const FigureOptions& all) { return int(all.edits.legend); },
        [](FigureOptions& all, int index) { all.edits.legend = LegendPlace(index); });
    m_legendPlace = panel.addChoice(Text::tr("Legend"),
                                    {Text::tr("Below"), Text::tr("Above"), Text::tr("Right"),
                                     Text::tr("Top left"), Text::tr("Top right"), Text::tr("Bottom left"),
                                     Text::tr("Bottom right"), Text::tr("None")},
                                    place);
    panel.addRow(Text::tr("Entry"), m_entry, Text::tr("The entry of the legend to reword"));
    m_entryText = panel.addText(Text::tr("Entry text"), {}, entryTextBinding(), labelTip);
    applyWhileTyping(m_entryText, entryTextBinding());
    QObject::connect(m_entry, &QComboBox::activated, m_entry, [this] { restart(); });
}

void LabelForm::addBox(const QString& flag, const QString& label, const QString& tip)
{
    m_boxes[flag] = m_panel.addText(label, {}, bindFlag(m_options, flag), tip);
    if (flag.endsWith("-label"))
        applyWhileTyping(m_boxes[flag], bindFlag(m_options, flag));
}

Binding<QString> LabelForm::entryTextBinding()
{
    const auto positionIn = [this](const QStringList& texts) {
        const auto isChosen = [&](const QString& text) {
            return m_entry->count() > 0 && entryNamedBy(text, m_entries) == m_entry->currentText();
        };
        return std::ranges::find_if(texts, isChosen) - texts.begin();
    };
    const auto get = [=, this](const FigureOptions& all) {
        const QStringList& texts = all.edits.legendTexts;
        return texts.value(positionIn(texts)).mid(m_entry->currentText().size() + 1);
    };
    return bindPart(m_options, get, [=, this](FigureOptions& all, const QString& text) {
        QStringList& texts = all.edits.legendTexts;
        if (const qsizetype position = positionIn(texts); position < texts.size())
            texts.removeAt(position);
        if (!text.trimmed().isEmpty())
            texts << m_entry->currentText() + '=' + text.trimmed();
    });
}

void LabelForm::showFor(const FigureReport* report)
{
    const FigureOptions options = m_options.get();
    const Settings typed = settingsOf(options);
    // What has been typed stays in reach, as it may be why there is no figure.
    const auto isOffered = [&](const QString& flag) {
        return report && (report->editable.contains(flag) || typed.contains(flag));
    };
    m_panel.setRowsVisible(m_titleRows, report != nullptr);
    for (const auto& [flag, box] : m_boxes) {
        m_panel.setRowVisible(box, isOffered(flag));
        box->setPlaceholderText(report && report->editable.contains(flag) ? report->editable.at(flag)
                                                                          : QString());
    }

    QStringList entries = report ? report->legend : QStringList();
    // So that words for an entry which has gone can be taken away.
    for (const QString& text :
         report && !report->editable.empty() ? options.edits.legendTexts : QStringList()) {
        if (!entryNamedBy(text, report->legend))
            entries << text.section('=', 0, -2);
    }
    entries.removeDuplicates();
    if (std::exchange(m_entries, entries) != entries) {
        setChoices(*m_entry, entries);
        m_entryText->setPlaceholderText(m_entry->currentText());
        m_panel.followSession();
    }
    m_panel.setRowVisible(m_legendPlace, isOffered("legend"));
    m_panel.setRowsVisible({m_entry, m_entryText},
                           !entries.isEmpty() && options.edits.legend != LegendPlace::None);
}

void LabelForm::restart()
{
    for (QLineEdit* box : m_panel.findChildren<QLineEdit*>())
        box->setModified(false);
    m_entryText->setPlaceholderText(m_entry->currentText());
    m_panel.followSession();
}

} // namespace tensorscope
