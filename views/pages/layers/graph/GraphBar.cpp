#include "views/pages/layers/graph/GraphBar.h"

#include "model/core/Numbers.h"
#include "views/common/GlyphButton.h"

namespace tensorscope {
namespace {

QString matchCountText(const std::vector<int>& matches, int chosen)
{
    if (matches.empty())
        return Text::tr("No drawn node matches");
    const QString count = groupedText(std::ssize(matches));
    const auto found = std::ranges::lower_bound(matches, chosen);
    if (found == matches.end() || *found != chosen)
        return Text::tr("Matches: %1").arg(count);
    return Text::tr("Match %1 of %2").arg(groupedText(found - matches.begin() + 1), count);
}

} // namespace

GraphBar::GraphBar()
{
    auto* previous = new GlyphButton(GlyphButton::Glyph::Previous, tr("Previous match"));
    auto* next = new GlyphButton(GlyphButton::Glyph::Next, tr("Next match"));
    connect(previous, &QAbstractButton::clicked, this, [this] { emit stepAsked(-1); });
    connect(next, &QAbstractButton::clicked, this, [this] { emit stepAsked(1); });
    m_matchControls = widgetWith(hbox({m_matchCount, previous, next}, {}, 4));

    m_function->setAccessibleName(tr("Function"));
    connect(m_function, &QComboBox::activated, this,
            [this](int index) { emit functionAsked(index == 0 ? QString() : m_function->itemText(index)); });
    setLayout(hbox({{m_function, 2}, Gap{.stretch = 1}, m_matchControls}, {10, 2, 10, 2}));
    hide();
}

void GraphBar::display(const Drawing& drawing, const NodeFilter& search)
{
    constexpr int mostFunctions = 500;
    const Flow& flow = drawing.outline->flow();
    m_function->setVisible(!flow.function.isEmpty());
    if (!flow.function.isEmpty()) {
        QStringList names = QStringList{tr("The model")} + flow.functions.mid(0, mostFunctions);
        if (!names.contains(flow.function))
            names << flow.function;
        setChoices(*m_function, names);
        m_function->setCurrentText(flow.function);
    }
    m_matchCount->setText(matchCountText(drawing.diagram.matches, drawing.chosenItem()));
    m_matchControls->setVisible(search.isSearch());
    setVisible(!flow.function.isEmpty() || search.isSearch());
}

} // namespace tensorscope
