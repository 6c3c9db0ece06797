#include "app/cli/JsonWriter.h"
#include "app/cli/TextTable.h"
#include "app/commands/Commands.h"
#include "app/commands/DistancesReport.h"
#include "app/commands/RetryOnChange.h"
#include "model/compare/SideFlags.h"
#include "model/compare/Suspects.h"
#include "model/core/Numbers.h"
#include "readers/folders/NewestStep.h"
#include "views/export/FigureFile.h"
#include "views/pages/compare/density/DensityPairRecipe.h"
#include "views/pages/compare/distances/DistancesRecipes.h"
#include "views/pages/compare/tensors/PairRecipe.h"

namespace tensorscope {
namespace {

void writePairMembers(JsonWriter& json, const ComparedPair& pair)
{
    const auto measureOf = [&](std::optional<double> (Difference::*member)() const) {
        return pair.hasMeasures() ? (*pair.difference.*member)() : std::nullopt;
    };
    json.member("name", pair.name);
    json.member("label", pair.a->label);
    json.member("status", statusName(pair.status));
    json.member("max_abs", measureOf(&Difference::maxAbs));
    json.member("rel_l2", measureOf(&Difference::relativeL2));
    json.member("cosine", measureOf(&Difference::cosine));
    json.member("name_b", pair.b->name);
    json.member("shape_a", pair.a->tensor.shape());
    json.member("shape_b", pair.b->tensor.shape());
    json.member("dtype_a", pair.a->tensor.storedType());
    json.member("dtype_b", pair.b->tensor.storedType());
    json.member("transposed", pair.isTransposed);
    if (pair.difference) {
        json.member("differing", pair.difference->changed);
        json.member("new_nonfinite", pair.difference->newNonfinite);
    }
    if (pair.unusualness)
        json.member("unusual", *pair.unusualness);
}

void printComparisonJson(Console& console, const Comparison& comparison)
{
    JsonWriter json;
    for (const PairStatus status : {PairStatus::OnlyA, PairStatus::OnlyB}) {
        json.array(statusName(status), [&] {
            for (const ComparedPair& pair : comparison.pairs) {
                if (pair.status == status)
                    json.value(pair.name);
            }
        });
    }
    json.array("tensors", [&] {
        for (const ComparedPair* pair : rankedPairs(comparison)) {
            if (pair->a && pair->b)
                json.object([&] { writePairMembers(json, *pair); });
        }
    });
    json.member("restore", restoreSummary(comparison));
    json.finish(console.out());
}

void printComparison(Console& console, const Comparison& comparison)
{
    const auto textOf = [](std::optional<double> value, int digits) {
        return value ? roundedText(*value, digits) : "-";
    };
    std::vector<QStringList> rows;
    for (const ComparedPair* pair : rankedPairs(comparison)) {
        const QString& label = pair->either().label;
        rows.push_back({pair->name, label == pair->name ? QString() : label, statusText(pair->status),
                        pair->shapesText()});
        if (!pair->hasMeasures())
            continue;
        const Difference& difference = *pair->difference;
        rows.back() << textOf(difference.maxAbs(), 4) << textOf(difference.relativeL2(), 4)
                    << textOf(difference.cosine(), 7)
                    << (difference.newNonfinite > 0 ? groupedText(difference.newNonfinite) : QString())
                    << (pair->unusualness ? unusualnessText(*pair->unusualness) : QString());
    }
    console.print(printable("A: " + comparison.titleA));
    console.print(printable("B: " + comparison.titleB) + '\n');
    printTable(console,
               {Text::tr("tensor"), Text::tr("label"), Text::tr("status"), Text::tr("shape"), "max_abs",
                "rel_l2", "cosine", Text::tr("new NaN"), Text::tr("unusual")},
               rows);
    console.print('\n' + countSummary(comparison) + '.');
    if (const QString restore = restoreSummary(comparison); !restore.isEmpty())
        console.print(printable(restore));
}

class DiffCommand : public Command {
public:
    Info info() const override
    {
        return {
            "diff", "A B...",
            Text::tr("Compare two checkpoints tensor by tensor, or more by distance; exit 1 if they differ"),
            "tensorscope diff model.pt model.safetensors --rtol 0.01"};
    }

    Fields options(Console& console) override
    {
        const Fields output{
            outputField(m_output, "FILE",
                        Text::tr("Draw one pair, or write the table as .csv or B - A as .npy")),
            choice("draw", m_drawing, {"pair", "slices", "surfaces", "renders", "sides"},
                   Text::tr("What -o draws: a pair of tensors, NeRFs' density or colour, or one tensor of "
                            "three or more sides")),
            field("steps", m_steps, "N,N,...", Text::tr("A step for each path, in their order")),
            field("side", m_more, "C:FLAG=VALUE",
                  Text::tr("For the third or a later side alone: C:step=300"))};
        return m_spec.diffFields() + output + m_both.fields({}) + m_a.fields("a") + m_b.fields("b")
             + m_look.fields() + sharedDensityFields(m_density) + m_figure.fields() + console.jsonOption();
    }

    Needs needs() const override
    {
        return m_drawing == Drawing::Surfaces ? Needs::Display : needsFor(m_output);
    }

    ExitCode run(const QStringList& arguments, Console& console) override
    {
        checkFlags(console);
        return retryOnChange(console, [&] { return runOnce(arguments, console); });
    }

private:
    enum class Drawing { Pair, Slices, Surfaces, Renders, Sides };

    void checkFlags(Console& console) const
    {
        DensitySpec density;
        const QStringList look = namesOf(PairLook().fields()) + QStringList{"show", "flip"};
        if (m_drawing != Drawing::Pair && m_drawing != Drawing::Sides) {
            console.refuseFlags(look + QStringList{"tensor"}, Text::tr("unless --draw is pair or sides"));
            const QStringList idle = m_drawing == Drawing::Slices ? QStringList{"camera"}
                                   : m_drawing == Drawing::Surfaces
                                       ? QStringList{"across", "slice-zoom", "at"}
                                       : QStringList{"across", "slice-zoom", "at", "resolution", "threshold"};
            return console.warnOfFlags(idle, Text::tr("on what --draw asks for"));
        }
        console.refuseFlags(namesOf(sharedDensityFields(density)),
                            Text::tr("unless --draw is slices, surfaces or renders"));
        console.warnOfFlags({"across"}, Text::tr("unless --draw is slices"));
        console.requireFigureFor(look, m_output);
        if (suffixOf(m_output) != u"npy")
            console.requireFigureFor({"tensor"}, m_output);
        if (m_spec.detail != CompareSpec::Detail::Flip)
            console.warnOfFlags({"flip"}, Text::tr("without --show one"));
    }

    FigureRecipe recipe(const Snapshot& snapshot, const Sides& sides,
                        const std::shared_ptr<const Comparison>& comparison) const
    {
        if (m_drawing == Drawing::Pair) {
            // The most changed, where the window would put a weight first.
            CompareSpec spec = m_spec;
            if (!comparison->pairs.empty())
                spec.tensor = comparison->pairNamed(m_spec.tensor).name;
            return pairRecipe({snapshot, sides, spec, m_look}, comparison);
        }
        const DensityChoice choice{snapshot, sides, m_density, m_spec.sliceAxis};
        if (m_drawing == Drawing::Renders)
            return densityRendersRecipe(choice);
        return m_drawing == Drawing::Slices ? densitySlicesRecipe(choice) : densitySurfacesRecipe(choice);
    }

    std::vector<SideFlags> flagsOfSides(qsizetype count) const
    {
        requireFewSides(count);
        std::vector<SideFlags> own{m_a, m_b};
        own.resize(count);
        for (const QString& setting : m_more)
            applySideSetting(own, setting);
        if (m_steps && std::ssize(*m_steps) != count)
            throw Error(Text::tr("--steps needs one step for each of the %1 paths").arg(count));
        for (qsizetype side = 0; side < count; ++side) {
            if (m_steps && !own[side].step)
                own[side].step = (*m_steps)[side];
            own[side] = own[side].over(m_both);
        }
        return own;
    }

    std::pair<Snapshot, std::vector<Side>> openSides(const QStringList& paths, Console& console) const
    {
        const std::vector<SideFlags> flags = flagsOfSides(paths.size());
        std::vector<SourceSpec> sources;
        std::vector<std::size_t> sourceOfSide;
        for (qsizetype side = 0; side < paths.size(); ++side) {
            SourceSpec source = sourceSpecFor(paths[side], sources);
            source.raw = flags[side].raw.layout();
            const auto same = std::ranges::find_if(sources, [&](const SourceSpec& other) {
                return other.path == source.path && other.raw == source.raw;
            });
            sourceOfSide.push_back(same - sources.begin());
            if (same == sources.end())
                sources.push_back(std::move(source));
        }
        const Snapshot snapshot = console.open(sources);
        std::vector<Side> sides;
        for (std::size_t side = 0; side < flags.size(); ++side) {
            const SourcePointer& source = snapshot.sources[sourceOfSide[side]];
            requireKnownStep(*source, flags[side].step);
            sides.push_back(flags[side].sideIn(source, console.task()));
        }
        return {snapshot, sides};
    }

    ExitCode runOnce(const QStringList& arguments, Console& console) const
    {
        const auto [snapshot, sides] = openSides(arguments, console);
        return sides.size() > 2 ? compareAll(snapshot, sides, arguments, console)
                                : compareTwo(snapshot, {sides[0], sides[1]}, console);
    }

    ExitCode compareAll(const Snapshot& snapshot, const std::vector<Side>& sides, const QStringList& paths,
                        Console& console) const
    {
        if (m_spec.ranksUnusual || m_spec.detail != CompareSpec::Detail::SideBySide
            || m_drawing == Drawing::Surfaces || m_drawing == Drawing::Renders)
            throw Error(
                Text::tr("--unusual, --show, and --draw surfaces or renders are for two checkpoints"));
        const auto distances = std::make_shared<const Distances>(
            measureDistances(snapshot, sides, m_spec.rules, console.task()));
        if (!m_spec.tensor.isEmpty())
            distances->tensorNamed(m_spec.tensor);
        if (!m_output.isEmpty() || m_drawing != Drawing::Pair) {
            const DistancesChoice choice{snapshot, sides, m_spec, m_look, m_density, distances};
            const bool drawsTensor = m_drawing == Drawing::Sides || !(m_spec.tensor + m_spec.slice).isEmpty();
            console.write(m_drawing == Drawing::Slices ? sideSlicesRecipe(choice)
                          : drawsTensor                ? sideTensorsRecipe(choice)
                                                       : distancesRecipe(choice),
                          m_figure, m_output, snapshot);
        }
        return reportDistances(console, *distances, paths, m_output.isEmpty());
    }

    ExitCode compareTwo(const Snapshot& snapshot, const Sides& sides, Console& console) const
    {
        if (m_drawing == Drawing::Sides || !m_spec.slice.isEmpty())
            throw Error(Text::tr(
                "--draw sides and --slice are for three or more checkpoints; for two, --axes picks a slice"));
        if (m_spec.ranksUnusual && !areNeighbours(snapshot, sides.a, sides.b))
            throw Error(Text::tr("--unusual needs one folder as both A and B, and neighbouring steps as "
                                 "--step-a and --step-b"));

        const auto comparison = std::make_shared<const Comparison>(
            compareSides(snapshot, sides, m_spec.rules, m_spec.ranksUnusual, console.task()));
        for (const Error& problem : comparison->problems)
            console.warn(problem);
        for (const QString& notice : comparison->notices)
            console.warn(notice);
        if (!m_spec.tensor.isEmpty())
            comparison->pairNamed(m_spec.tensor);

        if (!m_output.isEmpty() || m_drawing != Drawing::Pair)
            console.write(recipe(snapshot, sides, comparison), m_figure, m_output, snapshot);
        if (console.wantsJson())
            printComparisonJson(console, *comparison);
        else if (m_output.isEmpty())
            printComparison(console, *comparison);

        for (const ComparedPair& pair : comparison->pairs) {
            if (pair.error)
                console.fail(Text::tr("%1 was not compared: %2").arg(pair.name, pair.error->message()));
        }
        if (comparison->count(PairStatus::Unreadable) > 0)
            return Failed;
        return comparison->differs() ? FoundSomething : Done;
    }

    CompareSpec m_spec;
    PairLook m_look;
    Drawing m_drawing = Drawing::Pair;
    DensitySpec m_density;
    SideFlags m_both;
    SideFlags m_a;
    SideFlags m_b;
    QStringList m_more;
    std::optional<Shape> m_steps;
    FigureOptions m_figure;
    QString m_output;
};

} // namespace

std::unique_ptr<Command> makeDiffCommand()
{
    return std::make_unique<DiffCommand>();
}

} // namespace tensorscope
