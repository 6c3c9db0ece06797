#include "model/curves/DerivedCurves.h"

#include "model/curves/Lineage.h"
#include "model/run/SeriesBuilder.h"

namespace tensorscope {
namespace {

Error nameTaken(const QString& name)
{
    return Error(Text::tr("there is a curve \"%1\" already; give the derived one another name").arg(name));
}

} // namespace

DerivedCurves::DerivedCurves(const QStringList& definitions)
    : m_derivations(definitions.begin(), definitions.end())
    , m_formulas(definitions.size())
{
    for (std::size_t place = 0; place < m_derivations.size(); ++place) {
        const Derivation& derivation = m_derivations[place];
        if (placeOf(derivation.name) != place)
            throw nameTaken(derivation.name);
        for (const QString& tag : derivation.tags) {
            if (placeOf(tag) >= place)
                throw Error(
                    Text::tr("%1: \"%2\" is derived, and not before this").arg(derivation.definition, tag));
        }
    }
}

std::optional<std::size_t> DerivedCurves::placeOf(const QString& tag) const
{
    const auto found = std::ranges::find(m_derivations, tag, &Derivation::name);
    return found == m_derivations.end() ? std::nullopt
                                        : std::optional<std::size_t>(found - m_derivations.begin());
}

const Derivation* DerivedCurves::find(const QString& tag) const
{
    const auto place = placeOf(tag);
    return place ? &m_derivations[*place] : nullptr;
}

std::vector<bool> DerivedCurves::neededFor(QStringList tags) const
{
    std::vector<bool> isNeeded(m_derivations.size());
    for (std::size_t place = m_derivations.size(); place-- > 0;) {
        isNeeded[place] = tags.contains(m_derivations[place].name);
        if (isNeeded[place])
            tags << m_derivations[place].tags;
    }
    return isNeeded;
}

bool DerivedCurves::has(const Run& run, const QString& tag) const
{
    if (!find(tag))
        return run.scalars.contains(tag);
    const std::vector<bool> isNeeded = neededFor({tag});
    const auto isThere = [&](const QString& input) { return find(input) || run.scalars.contains(input); };
    for (std::size_t place = 0; place < m_derivations.size(); ++place) {
        if (isNeeded[place] && !std::ranges::all_of(m_derivations[place].tags, isThere))
            return false;
    }
    return true;
}

QStringList DerivedCurves::namesIn(const ShownRuns& runs) const
{
    QStringList names;
    for (const Derivation& derivation : m_derivations) {
        if (std::ranges::any_of(runs, [&](const ShownRun& run) { return has(*run.run, derivation.name); }))
            names << derivation.name;
    }
    return names;
}

QString DerivedCurves::loggedTagOf(const QString& tag) const
{
    QString logged = tag;
    while (const Derivation* derivation = find(logged))
        logged = derivation->tags.front();
    return logged;
}

QStringList DerivedCurves::definitionsFor(const QStringList& tags) const
{
    const std::vector<bool> isNeeded = neededFor(tags);
    QStringList definitions;
    for (std::size_t place = 0; place < m_derivations.size(); ++place) {
        if (isNeeded[place])
            definitions << m_derivations[place].definition;
    }
    return definitions;
}

void DerivedCurves::requireFits(const ShownRuns& runs) const
{
    if (m_derivations.empty())
        return;
    QStringList known = scalarTags(runs);
    const QStringList possible = namesIn(runs);
    for (const Derivation& derivation : m_derivations) {
        const Formula checked(derivation);
        if (known.contains(derivation.name))
            throw nameTaken(derivation.name);
        for (const QString& tag : derivation.tags) {
            if (!known.contains(tag))
                throw Error(derivation.definition + ": "
                            + unknownName(Text::tr("scalar tag"), tag, known).cause());
        }
        if (!possible.contains(derivation.name))
            throw Error(Text::tr("%1: no run has all of these tags").arg(derivation.definition));
        known << derivation.name;
    }
}

Series DerivedCurves::seriesOf(const Run& run, const QString& tag, const Task& task)
{
    std::vector<Series> made(m_derivations.size());
    const auto lookUp = [&](const QString& name) {
        const auto logged = run.scalars.find(name);
        const auto place = placeOf(name);
        if (logged != run.scalars.end() && place)
            throw nameTaken(name);
        return place ? made[*place] : logged == run.scalars.end() ? Series() : logged->second;
    };
    const std::vector<bool> isNeeded = neededFor({tag});
    for (std::size_t place = 0; place < m_derivations.size(); ++place) {
        if (!isNeeded[place])
            continue;
        std::vector<Series> inputs;
        std::ranges::transform(m_derivations[place].tags, std::back_inserter(inputs), lookUp);
        if (std::ranges::none_of(inputs, &Series::isEmpty))
            made[place] = derive(place, inputs, task);
    }
    return lookUp(tag);
}

Series DerivedCurves::derive(std::size_t place, const std::vector<Series>& inputs, const Task& task)
{
    const Series& first = inputs.front();
    if (std::ranges::count(inputs, first.unit(), &Series::unit) < std::ssize(inputs))
        throw Error(Text::tr("%1: some of these tags count epochs, and others iterations")
                        .arg(m_derivations[place].definition));
    if (!m_formulas[place])
        m_formulas[place] = std::make_unique<Formula>(m_derivations[place]);

    const std::vector<Lineage> lineages(inputs.begin() + 1, inputs.end());
    std::vector<StepWalker> walkers;
    for (std::size_t other = 1; other < inputs.size(); ++other)
        walkers.emplace_back(inputs[other], lineages[other - 1]);
    std::vector<double> values(inputs.size());
    const auto readOthers = [&](Step step) {
        for (std::size_t other = 1; other < inputs.size(); ++other) {
            const auto between = walkers[other - 1].placeOf(step);
            if (!between)
                return false;
            values[other] =
                between->blend([&](std::size_t position) { return inputs[other].valueAt(position); });
        }
        return true;
    };

    SeriesBuilder builder;
    builder.setUnit(first.unit());
    for (const auto& chunk : first.chunks()) {
        task.throwIfStopped();
        for (std::size_t index = 0; index < chunk->size(); ++index) {
            const Step step = chunk->steps->integerAt(index);
            values.front() = chunk->values->at(index);
            if (readOthers(step))
                builder.append(step, chunk->wallTimes->at(index),
                               m_formulas[place]->valueAt(double(step), values));
        }
    }
    builder.seal();
    return builder.series();
}

} // namespace tensorscope
