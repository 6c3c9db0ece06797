#include "views/export/DataWriters.h"

#include "views/export/Writing.h"

#include <QtEndian>

namespace tensorscope {
namespace {

constexpr std::int64_t writeBatch = 1 << 16;

/// Empty for a type that NumPy lacks.
QByteArray npyDescription(DType dtype)
{
    const QByteArray size = QByteArray::number(elementSize(dtype));
    const QByteArray order = elementSize(dtype) == 1 ? "|" : "<";
    if (dtype == DType::Bool)
        return "|b1";
    if (isInteger(dtype) && elementBits(dtype) >= 8)
        return order + (dtype >= DType::UInt8 ? 'u' : 'i') + size;
    if (isComplex(dtype))
        return "<c" + size;
    return dtype >= DType::Float16 ? "<f" + size : QByteArray();
}

void writeNpyHeader(QIODevice& file, const QByteArray& description, const Shape& shape)
{
    QByteArray sizes;
    for (const std::int64_t size : shape)
        sizes += QByteArray::number(qlonglong(size)) + ", ";
    sizes.chop(shape.size() == 1 ? 1 : 2);

    const QByteArray magic("\x93NUMPY\x01\x00", 8);
    QByteArray header =
        "{'descr': '" + description + "', 'fortran_order': False, 'shape': (" + sizes + "), }";
    header += QByteArray(63 - (magic.size() + 2 + header.size()) % 64, ' ') + '\n';
    const auto length = qToLittleEndian(std::uint16_t(header.size()));
    writeBytes(file, magic + QByteArray(reinterpret_cast<const char*>(&length), 2) + header);
}

void writeNpyStrings(QIODevice& file, const Tensor& tensor)
{
    const QByteArrayList strings = tensor.readStrings();
    qsizetype width = 1;
    for (const QByteArray& string : strings)
        width = std::max(width, string.size());
    writeNpyHeader(file, "|S" + QByteArray::number(width), tensor.shape());
    for (const QByteArray& string : strings)
        writeBytes(file, string.leftJustified(width, '\0'));
}

void forEachBatch(const Tensor& tensor, const Task& task,
                  const std::function<void(std::int64_t, std::int64_t)>& visit)
{
    tensor.source()->verify(task);
    for (std::int64_t first = 0; first < tensor.size(); first += writeBatch) {
        task.throwIfStopped();
        task.report(double(first), double(tensor.size()));
        visit(first, std::min(writeBatch, tensor.size() - first));
    }
}

} // namespace

void writeNpy(QIODevice& file, const Tensor& tensor, const Task& task)
{
    if (!tensor.isNumeric())
        return writeNpyStrings(file, tensor);

    const QByteArray description = npyDescription(tensor.dtype());
    const bool isWidened = description.isEmpty();
    const int bytesEach = isWidened ? int(sizeof(float)) : elementSize(tensor.dtype());
    writeNpyHeader(file, isWidened ? "<f4" : description, tensor.shape());
    std::vector<float> buffer(std::min(writeBatch, tensor.size()) * bytesEach / sizeof(float) + 1);
    forEachBatch(tensor, task, [&](std::int64_t first, std::int64_t count) {
        if (isWidened)
            tensor.readValues(first, count, buffer.data());
        else
            tensor.readRun(first, count, reinterpret_cast<std::byte*>(buffer.data()));
        writeBytes(file, {reinterpret_cast<const char*>(buffer.data()), count * bytesEach});
    });
}

void forEachElementText(const Tensor& tensor, const Task& task,
                        const std::function<void(std::int64_t, const QString&)>& visit)
{
    if (!tensor.isNumeric()) {
        std::int64_t index = 0;
        for (const QByteArray& string : tensor.readStrings())
            visit(index++, QString::fromUtf8(string));
        return;
    }
    const int bytesEach = elementSize(tensor.dtype());
    std::vector<std::byte> elements(std::min(writeBatch, tensor.size()) * bytesEach);
    forEachBatch(tensor, task, [&](std::int64_t first, std::int64_t count) {
        tensor.readRun(first, count, elements.data());
        for (std::int64_t index = 0; index < count; ++index)
            visit(first + index, elementText(tensor.dtype(), elements.data() + index * bytesEach));
    });
}

void writeCsv(QIODevice& file, const Tensor& tensor, const Task& task)
{
    const std::int64_t columns = tensor.rank() >= 2 ? tensor.shape().back() : 1;
    BufferedWriter out{file, task};
    forEachElementText(tensor, task, [&](std::int64_t index, const QString& value) {
        out.text += tensor.isNumeric() ? value.toStdString() : csvCell(value);
        out.text += (index + 1) % columns == 0 ? '\n' : ',';
        out.flushIfFull();
    });
    out.flush();
}

void writeLabelledCsv(QIODevice& file, const Tensor& tensor, const AxisLabels& labels, const Task& task)
{
    BufferedWriter out{file, task};
    const std::int64_t columns = tensor.shape().back();
    for (std::size_t axis = 0; axis + 1 < labels.size(); ++axis)
        out.text += csvText(labels[axis].name()) + ',';
    for (std::int64_t column = 0; column < columns; ++column)
        out.text += csvText(labels.back().itemAt(column)) + (column + 1 < columns ? ',' : '\n');

    forEachElementText(tensor, task, [&](std::int64_t element, const QString& text) {
        if (element % columns == 0) {
            const Shape index = unravel(element, tensor.shape());
            for (std::size_t axis = 0; axis + 1 < labels.size(); ++axis)
                out.text += csvText(labels[axis].itemAt(index[axis])) + ',';
        }
        out.text += text.toStdString() + ((element + 1) % columns == 0 ? '\n' : ',');
        out.flushIfFull();
    });
    out.flush();
}

std::vector<DataFile> tensorDataFiles(const std::function<Tensor(const Task&)>& load,
                                      const QString& description)
{
    const QString name = description.isEmpty() ? Text::tr("Values") : description;
    return {
        {name, "npy", [load](QIODevice& file, const Task& task) { writeNpy(file, load(task), task); }},
        {name, "csv", [load](QIODevice& file, const Task& task) { writeCsv(file, load(task), task); }, true},
    };
}

void writeScalarsCsv(QIODevice& file, const std::vector<NamedSeries>& curves, const Task& task)
{
    BufferedWriter out{file, task, "run,tag,step,wall_time,value\n"};
    std::string& text = out.text;
    for (std::size_t curve = 0; curve < curves.size(); ++curve) {
        const std::string names = csvText(curves[curve].run) + ',' + csvText(curves[curve].tag) + ',';
        task.report(double(curve), double(curves.size()));
        for (const auto& chunk : curves[curve].series.chunks()) {
            for (std::size_t index = 0; index < chunk->size(); ++index) {
                text += names;
                chunk->steps->appendText(text, index);
                text += ',';
                if (!std::isnan(chunk->wallTimes->at(index)))
                    chunk->wallTimes->appendText(text, index);
                text += ',';
                chunk->values->appendText(text, index);
                text += '\n';
                out.flushIfFull();
            }
        }
    }
    out.flush();
}

} // namespace tensorscope
