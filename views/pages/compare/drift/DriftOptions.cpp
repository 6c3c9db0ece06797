#include "views/pages/compare/drift/DriftOptions.h"

#include "model/compare/CompareSpec.h"
#include "views/pages/compare/drift/DriftCurve.h"

namespace tensorscope {
namespace {

QStringList capitalised(QStringList texts)
{
    for (QString& text : texts)
        text[0] = text[0].toUpper();
    return texts;
}

/// For a choice that changes which rows there are, so that a zoom into them would mean something else.
template <class Member>
auto bindRows(Session& session, Member DriftChoice::*member)
{
    using Value = std::conditional_t<std::is_enum_v<Member>, int, Member>;
    return bindWith<CompareSpec>(
        session, [member](const CompareSpec& spec) { return Value(spec.map.*member); },
        [member](CompareSpec& spec, Value value) {
            spec.map.*member = Member(value);
            if (!spec.map.isFolded)
                spec.map.unfolded.clear();
            spec.rowRange.reset();
        });
}

} // namespace

DriftOptions::DriftOptions(ViewContext& context, OptionsPanel& panel)
    : m_context(context)
    , m_panel(panel)
{
    Session& session = context.session;
    m_always = {panel.addChoice(Text::tr("Rows"), capitalised(driftRoleTexts()),
                                bindRows(session, &DriftChoice::role)),
                panel.addChoice(Text::tr("Measure"), capitalised(driftMeasureTexts()),
                                bindSpec(session, &CompareSpec::map, &DriftChoice::measure))};
    m_relative = panel.addCheck(Text::tr("Divide by the first value"),
                                bindSpec(session, &CompareSpec::map, &DriftChoice::isRelative),
                                Text::tr("Shows which rows grow and which shrink, whatever their size"));
    m_fold = panel.addCheck(Text::tr("Fold by block"), bindRows(session, &DriftChoice::isFolded),
                            Text::tr("One row for each block. A click on it unfolds it."));
    m_always << panel.addCheck(
        Text::tr("Depth × kind"), bindSpec(session, &CompareSpec::map, &DriftChoice::isGrid),
        Text::tr("A transformer's blocks against q, k, v and the rest, at the step cursor"));
    const auto curve = bindWith<CompareSpec>(
        session, [this](const CompareSpec& spec) { return int(m_tags.indexOf(spec.tag)) + 1; },
        [this](CompareSpec& spec, int index) { spec.tag = m_tags.value(index - 1); });
    m_curve = panel.addChoice(Text::tr("Curve"), {}, curve, Text::tr("The curve above the map"));
}

void DriftOptions::follow(bool isShown, const std::optional<RunAddress>& run)
{
    const auto spec = m_context.workspace().spec<CompareSpec>();
    m_panel.setRowsVisible(m_always, isShown);
    m_panel.setRowVisible(m_relative, isShown && spec.map.measure != DriftMeasure::Change);
    m_panel.setRowVisible(m_fold, isShown && !spec.map.isGrid);
    const bool hasCurve = isShown && run && !spec.map.isGrid;
    if (QStringList tags =
            hasCurve ? driftTags(m_context.snapshot(), m_context.workspace(), *run) : QStringList();
        tags != m_tags) {
        m_tags = std::move(tags);
        setChoices(*m_curve, QStringList{Text::tr("Automatic")} + m_tags);
        m_curve->setCurrentIndex(int(m_tags.indexOf(spec.tag)) + 1);
    }
    m_panel.setRowVisible(m_curve, !m_tags.isEmpty());
}

} // namespace tensorscope
