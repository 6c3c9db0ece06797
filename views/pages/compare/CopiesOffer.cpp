#include "views/pages/compare/CopiesOffer.h"

#include "model/compare/ModelCopies.h"

namespace tensorscope {

CopiesOffer::CopiesOffer(ViewContext& context)
    : m_context(context)
{
}

void CopiesOffer::follow(const Sides& sides, bool isWanted)
{
    const Side& side = sides.b.isSet() ? sides.b : sides.a;
    const RunPointer run = m_context.snapshot().findRun(side.address.runAddress());
    const Result<const Part*> part =
        attempt([&] { return run ? &partAt(*run, side.address.part, side.step) : nullptr; });
    if (!part || !*part) {
        m_feed.forget();
        m_choices.clear();
        return clear();
    }

    const Checkpoint& file = (*part)->nearest(side.step);
    const TensorAddress address{side.address.source, side.address.run, (*part)->name};
    const QString label = m_context.snapshot().entry(address.runAddress()).label;
    const auto find = [file, address, label](const Task& task) {
        std::vector<SideChoice> choices;
        for (const QString& scope : modelCopiesIn(*file.catalog(task)))
            choices.push_back(
                {label + " › " + scope.chopped(1), {address.source, address.run, address.part, scope}});
        return choices;
    };
    // A file that cannot be read is the comparison's to report.
    m_feed.want({address, file.contents}, find, [this](const Result<std::vector<SideChoice>>& choices) {
        if (std::exchange(m_choices, choices.value_or(std::vector<SideChoice>())) != m_choices)
            onFound();
    });

    if (!isWanted || m_choices.empty() || sides.a.isScope() || sides.b.isScope())
        return clear();
    showText(Tone::Notice, Text::tr("This checkpoint holds its model more than once."));
    offer(plainMenuText(Text::tr("Compare %1 with %2")
                            .arg(m_choices[0].address.name.chopped(1), m_choices[1].address.name.chopped(1))),
          [this] { compare(); });
}

void CopiesOffer::compare()
{
    if (m_choices.empty())
        return;
    m_context.session.editSpec<CompareSpec>([&](CompareSpec& spec) {
        // They follow the cursor together, unless B was kept at a step.
        spec.a = {m_choices[0].address, spec.b.step};
        spec.b.address = m_choices[1].address;
        spec.view = CompareSpec::View::Tensors;
    });
}

} // namespace tensorscope
