#include "views/pages/compare/SidePicker.h"

#include "model/compare/Distances.h"
#include "model/core/Numbers.h"
#include "views/common/Widgets.h"

#include <QAbstractItemView>

namespace tensorscope {

SidePicker::SidePicker(ViewContext& context, std::size_t side)
    : m_context(context)
    , m_side(side)
{
    const QString letter = sideLetter(side);
    m_what->setAccessibleName(tr("Side %1").arg(letter));

    m_what->setProperty(namesProperty, QVariant::fromValue<const NameSet*>(&m_labels));
    m_what->setPlaceholderText(tr("Nothing"));
    m_when->setAccessibleName(tr("Step of %1").arg(letter));
    m_when->setToolTip(tr("Keep %1 at one step, or let it follow the step cursor").arg(letter));

    setLayout(hbox({headingLabel(letter), {m_what, 1}, m_when}, {}, 6));

    connect(m_what, &QComboBox::activated, this,
            [this](int index) { choose(m_choices[index].address, std::nullopt); });
    connect(m_when, &QComboBox::activated, this, [this](int index) {
        choose(m_resolved.address, index == 0 ? std::nullopt : std::optional(m_steps[index - 1]));
    });
}

void SidePicker::choose(const TensorAddress& address, std::optional<Step> step)
{
    m_context.session.edit([&](Workspace& workspace) {
        CompareSpec spec = specAsShown(m_context.snapshot(), workspace);
        if (m_side < spec.more.size() + 2)
            spec.sideAt(m_side) = {address, step};
        workspace.setSpec(spec);
    });
}

void SidePicker::follow(std::vector<SideChoice> choices, const Side& resolved)
{
    m_resolved = resolved;
    if (resolved.isSet() && std::ranges::count(choices, resolved.address, &SideChoice::address) == 0) {
        const QString run = resolved.address.run == "." ? resolved.address.source : resolved.address.run;
        const QString inner = resolved.address.name.isEmpty() ? resolved.address.part
                            : resolved.isScope()              ? resolved.address.name.chopped(1)
                                                              : resolved.address.name;
        choices.push_back({inner.isEmpty() ? run : run + " › " + inner, resolved.address});
    }
    if (choices != m_choices) {
        m_choices = std::move(choices);
        QStringList labels;
        for (const SideChoice& choice : m_choices)
            labels << choice.label;
        setChoices(*m_what, labels);
        m_labels = NameSet(labels);
        const QString longest = labels.isEmpty() ? QString() : std::ranges::max(labels, {}, &QString::size);
        m_what->view()->setMinimumWidth(std::min(fontMetrics().horizontalAdvance(longest) + 50, 600));
    }
    const auto chosen = std::ranges::find(m_choices, resolved.address, &SideChoice::address);
    m_what->setCurrentIndex(chosen == m_choices.end() ? -1 : int(chosen - m_choices.begin()));
    m_what->setToolTip(plainTip(m_what->currentText()));

    if (std::vector<Step> steps = stepsOf(m_context.snapshot(), resolved); steps != m_steps) {
        m_steps = std::move(steps);
        QStringList labels{QString()};
        for (const Step step : m_steps)
            labels << groupedText(step);
        setChoices(*m_when, labels);
    }
    m_when->setVisible(m_steps.size() > 1);
    const std::optional<Step> pinned =
        specAsShown(m_context.snapshot(), m_context.workspace()).sideAt(m_side).step;
    const auto at = std::ranges::find(m_steps, pinned);
    const bool follows = at == m_steps.end();
    m_when->setItemText(0, follows && resolved.step ? tr("%1 (cursor)").arg(groupedText(*resolved.step))
                                                    : tr("At the cursor"));
    m_when->setCurrentIndex(follows ? 0 : int(at - m_steps.begin()) + 1);
    // QComboBox::AdjustToContents would measure every step each time that the cursor moves.
    const QString widest = tr("%1 (cursor)").arg(groupedText(m_steps.empty() ? 0 : m_steps.back()));
    const int textWidth = std::max(fontMetrics().horizontalAdvance(widest),
                                   fontMetrics().horizontalAdvance(tr("At the cursor")));
    m_when->setMinimumWidth(textWidth + 36);
}

} // namespace tensorscope
