#include "app/cli/JsonWriter.h"
#include "app/commands/Commands.h"
#include "app/commands/TensorFlags.h"
#include "model/run/RunState.h"
#include "model/run/TensorTrack.h"
#include "model/tensor/Slicing.h"
#include "views/export/DataWriters.h"
#include "views/export/Writing.h"

namespace tensorscope {
namespace {

/// As NumPy prints an array, but with every value.
void printNested(Console& console, const Tensor& tensor)
{
    if (tensor.size() == 0)
        return console.print("[]");
    const Shape strides = cStrides(tensor.shape());
    const auto axesBeginningAt = [&](std::int64_t index) {
        int axes = 0;
        for (int axis = 0; axis < tensor.rank(); ++axis)
            axes += index % (strides[axis] * tensor.shape()[axis]) == 0;
        return axes;
    };

    QString text;
    forEachElementText(tensor, console.task(), [&](std::int64_t index, const QString& value) {
        const int opened = axesBeginningAt(index);
        if (index > 0)
            text += opened == 0 ? ", " : ',' + QString(opened, '\n') + QString(tensor.rank() - opened, ' ');
        text += QString(opened, '[');
        text += tensor.isNumeric() ? value : '"' + printable(value) + '"';
        text += QString(axesBeginningAt(index + 1), ']');
        if (text.size() > 1 << 16)
            writeBytes(console.out(), std::exchange(text, {}).toUtf8());
    });
    console.print(text);
}

void printTensorJson(Console& console, const TensorAtStep& loaded, const Tensor& tensor)
{
    JsonWriter json;
    json.member("name", loaded.title);
    json.member("step", loaded.step);
    json.member("dtype", tensor.storedType());
    json.member("shape", tensor.shape());
    json.array("values", [&] {
        forEachElementText(tensor, console.task(), [&](std::int64_t, const QString& value) {
            if (tensor.isNumeric() && !isComplex(tensor.dtype()))
                json.number(value);
            else
                json.value(value);
        });
    });
    json.finish(console.out());
}

class DumpCommand : public Command {
public:
    Info info() const override
    {
        return {"dump", "PATH NAME",
                Text::tr("Print a tensor or a logged value, or write it as .npy or .csv"),
                "tensorscope dump model.pt conv1.weight --slice 0,0 -o filter.npy"};
    }

    Fields options(Console& console) override
    {
        const Fields output{outputField(m_output, "FILE", Text::tr("Write a .npy or .csv file"))};
        return m_tensor.fields() + output + console.jsonOption() + console.rawOptions();
    }

    ExitCode run(const QStringList& arguments, Console& console) override
    {
        const Snapshot snapshot = console.openAt({arguments[0]}, m_tensor.step);
        const TensorTrack track(
            snapshot, findTensor(snapshot, arguments[1], m_tensor.run, m_tensor.step, console.task()));
        const TensorAtStep loaded = track.load(
            m_tensor.step ? track.exactPosition(*m_tensor.step) : track.nearestPosition({}), console.task());
        Tensor tensor = sliced(loaded.tensor, m_tensor.slice);

        withErrorPath(arguments[0], [&] {
            if (!m_output.isEmpty())
                console.write({.data = tensorDataFiles([&](const Task&) { return tensor; })}, {}, m_output,
                              snapshot);
            if (console.wantsJson())
                printTensorJson(console, loaded, tensor);
            else if (m_output.isEmpty())
                printNested(console, tensor);
        });
        return Done;
    }

private:
    TensorFlags m_tensor;
    QString m_output;
};

} // namespace

std::unique_ptr<Command> makeDumpCommand()
{
    return std::make_unique<DumpCommand>();
}

} // namespace tensorscope
