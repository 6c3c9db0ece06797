#include "views/spectrum/SpectrumRecipe.h"

#include "model/compare/SideFlags.h"
#include "model/core/Numbers.h"
#include "model/tensor/Slicing.h"
#include "model/tensor/Sources.h"
#include "views/export/DataWriters.h"
#include "views/export/Writing.h"
#include "views/plot/FigurePainter.h"
#include "views/spectrum/SpectrumFigure.h"

namespace tensorscope {
namespace {

QStringList spectrumCommand(const SpectrumRequest& request, bool isLinear)
{
    QStringList flags = flagsOf(SpectrumSpec{request.top, request.isOverSteps, isLinear});
    if (request.minus) {
        const Snapshot& snapshot = request.tensor.snapshot;
        const QString& path = snapshot.findSource(request.minus->address.source)->spec.path;
        if (path.isEmpty())
            return {};
        flags << "--minus=" + path
              << changedFlags(SideFlags::of(snapshot, *request.minus).fields("a"), SideFlags().fields("a"));
    }
    return request.tensor.command("spectrum", flags);
}

Tensor valuesOf(const Spectra& spectra, bool isOverSteps)
{
    const std::int64_t count = std::ssize(spectra.steps.front()->values);
    std::vector<double> values;
    for (const auto& spectrum : spectra.steps) {
        if (std::ssize(spectrum->values) != count)
            throw Error(Text::tr("the matrix changes its shape over the steps; write a .csv"));
        values.insert(values.end(), spectrum->values.begin(), spectrum->values.end());
    }
    return memoryTensor(isOverSteps ? Shape{std::ssize(spectra.steps), count} : Shape{count},
                        std::move(values));
}

void writeSpectraCsv(QIODevice& file, const Spectra& spectra, bool isOverSteps, const Task& task)
{
    BufferedWriter out{file, task, std::string(isOverSteps ? "step," : "") + "index,singular_value\n"};
    for (const auto& spectrum : spectra.steps) {
        for (std::size_t index = 0; index < spectrum->values.size(); ++index) {
            if (isOverSteps)
                out.text += (spectrum->step ? std::to_string(*spectrum->step) : "") + ',';
            appendExact(out.text += std::to_string(index + 1) + ',', spectrum->values[index]);
            out.text += '\n';
            out.flushIfFull();
        }
    }
    out.flush();
}

} // namespace

SpectrumRequest spectrumRequestOf(const TensorStep& tensor, const Tensor& stored, const SpectrumSpec& spec)
{
    // A slice that does not fit is for the work to report.
    const Shape shape = attempt([&] { return sliced(stored, tensor.slice).shape(); }).value_or(Shape());
    return {tensor, spec.quickTop(shape), spec.isOverSteps && tensor.track().size() > 1,
            spec.sideA(tensor.snapshot, tensor.address())};
}

FigureRecipe spectrumRecipe(const SpectrumRequest& request, bool isLinear)
{
    const auto prepare = [=](const FigureStyle& style, const Task& task) {
        Figure figure =
            spectrumFigure(spectraOf(request, task), request.tensor.step(), isLinear, Theme::light());
        figure.title = style.titleOr(figure.title);
        return paintingOf(std::move(figure));
    };
    const auto writeTable = [=](QIODevice& file, const Task& task) {
        writeSpectraCsv(file, spectraOf(request, task), request.isOverSteps, task);
    };
    const auto writeArray = [=](QIODevice& file, const Task& task) {
        writeNpy(file, valuesOf(spectraOf(request, task), request.isOverSteps), task);
    };
    const QString description = Text::tr("The singular values");
    return {.name = Text::tr("spectrum"),
            .command = spectrumCommand(request, isLinear),
            .prepare = prepare,
            .data = {{description, "csv", writeTable}, {description, "npy", writeArray}}};
}

} // namespace tensorscope
