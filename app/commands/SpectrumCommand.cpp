#include "app/cli/JsonWriter.h"
#include "app/cli/TextTable.h"
#include "app/commands/Commands.h"
#include "app/commands/TensorFlags.h"
#include "model/compare/SideFlags.h"
#include "model/core/Numbers.h"
#include "readers/folders/NewestStep.h"
#include "views/spectrum/SpectrumFigure.h"
#include "views/spectrum/SpectrumRecipe.h"

namespace tensorscope {
namespace {

void writeSpectrumMembers(JsonWriter& json, const StepSpectrum& spectrum)
{
    json.member("step", spectrum.step);
    json.member("shape", spectrum.shape);
    json.member("rank", spectrum.rank());
    json.member("floor", spectrum.floor);
    json.member("stable_rank", spectrum.stableRank());
    json.member("norm", spectrum.norm);
    json.array("values", [&] {
        for (const double value : spectrum.values)
            json.value(value);
    });
}

void printSpectraJson(Console& console, const Spectra& spectra, bool isOverSteps)
{
    JsonWriter json;
    if (isOverSteps) {
        json.array("steps", [&] {
            for (const auto& spectrum : spectra.steps)
                json.object([&] { writeSpectrumMembers(json, *spectrum); });
        });
    } else {
        writeSpectrumMembers(json, *spectra.steps.front());
    }
    json.finish(console.out());
}

void printSpectra(Console& console, const Spectra& spectra, bool isOverSteps)
{
    const auto stableRankText = [](const Spectrum& spectrum) {
        return spectrum.stableRank() ? roundedText(*spectrum.stableRank()) : "-";
    };
    std::vector<QStringList> rows;
    if (isOverSteps) {
        for (const auto& one : spectra.steps)
            rows.push_back({one->step ? QString::number(*one->step) : QString(),
                            exactText(one->values.front()), stableRankText(*one), rankText(*one)});
        return printTable(console, {Text::tr("step"), Text::tr("largest"), "stable_rank", "rank"}, rows);
    }
    const Spectrum& spectrum = *spectra.steps.front();
    for (const double value : spectrum.values)
        rows.push_back({QString::number(rows.size() + 1), exactText(value)});
    printTable(console, {Text::tr("index"), Text::tr("singular value")}, rows);
    console.print('\n'
                  + Text::tr("Rank %1, as rounding to %2 could give up to %3. Stable rank %4.")
                        .arg(rankText(spectrum), dtypeName(spectrum.precision),
                             roundedText(spectrum.floor, 2), stableRankText(spectrum)));
}

class SpectrumCommand : public Command {
public:
    Info info() const override
    {
        return {"spectrum", "PATH NAME", Text::tr("Find a matrix's singular values, or those of its change"),
                "tensorscope spectrum tuned.pt fc.weight --minus base.pt --top 64 -o rank.pdf"};
    }

    Fields options(Console& console) override
    {
        const Fields own{
            outputField(m_output, "OUT",
                        Text::tr("A .png, .svg or .pdf figure, or the values as .npy or .csv")),
            field("minus", m_minus, "A",
                  Text::tr("Subtract the same tensor of this path; PATH itself, with another flag for A"))};
        return own + m_tensor.fields() + m_spec.fields() + m_a.fields("a") + m_figure.fields()
             + console.jsonOption() + console.rawOptions();
    }

    Needs needs() const override { return needsFor(m_output); }

    ExitCode run(const QStringList& arguments, Console& console) override
    {
        SpectrumRequest request = requestFor(arguments, console);
        request.cache = std::make_shared<SpectrumRequest::Cache>(request.tensor.track().size());
        const Snapshot& snapshot = request.tensor.snapshot;
        const Spectra spectra = withErrorPath(snapshot.paths().front(), [&] {
            if (!m_output.isEmpty())
                console.write(spectrumRecipe(request, m_spec.isLinear), m_figure, m_output, snapshot);
            return spectraOf(request, console.task());
        });
        for (const Error& problem : spectra.problems)
            console.warn(Text::tr("a step is left out: %1").arg(problem.message()));
        if (console.wantsJson())
            printSpectraJson(console, spectra, m_spec.isOverSteps);
        else if (m_output.isEmpty())
            printSpectra(console, spectra, m_spec.isOverSteps);
        return Done;
    }

private:
    SpectrumRequest requestFor(const QStringList& arguments, Console& console)
    {
        Snapshot snapshot = console.openAt({arguments[0]}, m_tensor.step);
        if (m_minus.isEmpty() && changedFlags(m_a.fields({}), SideFlags().fields({})).isEmpty())
            return {m_tensor.find(snapshot, arguments[1], console.task()), m_spec.top, m_spec.isOverSteps};

        SideFlags a = m_a;
        SourceSpec other =
            sourceSpecFor(m_minus.isEmpty() ? arguments[0] : m_minus, {snapshot.sources.front()->spec});
        other.raw = a.raw.layout();
        if (other.path != snapshot.sources.front()->spec.path || other.raw)
            snapshot.sources.push_back(console.open(std::vector{other}).sources.front());
        requireKnownStep(*snapshot.sources.back(), a.step);
        const TensorStep tensor = tensorOfB(snapshot, arguments[1], console);
        if (snapshot.sources.size() == 1 && a.run.isEmpty())
            a.run = tensor.address().run;
        if (a.name.isEmpty() && tensor.address().part.isEmpty())
            a.name = tensor.address().name;
        Side side = a.sideIn(snapshot.sources.back(), console.task());
        if (a.name.isEmpty() && a.part.isEmpty() && (tensor.step() || !a.step)
            && snapshot.findRun(side.address.runAddress())->findPart(tensor.address().part))
            side.address.part = tensor.address().part;
        return {tensor, m_spec.top, m_spec.isOverSteps, side};
    }

    /// An adapter does not hold the weights that it changes, but they may be named.
    TensorStep tensorOfB(const Snapshot& snapshot, const QString& name, Console& console) const
    {
        const Result<TensorStep> own = attempt([&] { return m_tensor.find(snapshot, name, console.task()); });
        if (own)
            return *own;
        const Result<RunEntry> run =
            attempt([&] { return checkpointRun({{snapshot.sources.front()}}, m_tensor.run); });
        const Part* part = run ? &partAt(*run->run, {}, m_tensor.step) : nullptr;
        if (!part || !part->nearest(m_tensor.step).catalog(console.task())->adapter)
            throw Error(own.error());
        return TensorStep::of(snapshot, {run->address.source, run->address.run, part->name, name},
                              m_tensor.step, m_tensor.slice);
    }

    TensorFlags m_tensor;
    SpectrumSpec m_spec;
    QString m_minus;
    SideFlags m_a;
    FigureOptions m_figure;
    QString m_output;
};

} // namespace

std::unique_ptr<Command> makeSpectrumCommand()
{
    return std::make_unique<SpectrumCommand>();
}

} // namespace tensorscope
