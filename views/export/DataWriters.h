#pragma once

#include "model/run/Snapshot.h"
#include "model/tensor/AxisLabels.h"
#include "views/export/FigureRecipe.h"

#include <QIODevice>

// Each streams its data, so it may be larger than memory. They are for workers.
namespace tensorscope {

/// Little-endian and in C order. Types that NumPy lacks become float32, and strings become bytes.
void writeNpy(QIODevice& file, const Tensor& tensor, const Task& task = {});

/// One line for each row of the last axis, with exact values; a vector is one column.
void writeCsv(QIODevice& file, const Tensor& tensor, const Task& task = {});

/// The same under a header, with each row's place on the other axes before it. Tokens stay text.
void writeLabelledCsv(QIODevice& file, const Tensor& tensor, const AxisLabels& labels, const Task& task = {});

/// The first two, for a recipe. `load` runs on the worker.
std::vector<DataFile> tensorDataFiles(const std::function<Tensor(const Task&)>& load,
                                      const QString& description = {});

struct NamedSeries {
    QString run;
    QString tag;
    Series series;
};

/// `run,tag,step,wall_time,value`, with every point.
void writeScalarsCsv(QIODevice& file, const std::vector<NamedSeries>& curves, const Task& task = {});

/// Calls `visit(index, text)` with the exact text of every element, in C order.
void forEachElementText(const Tensor& tensor, const Task& task,
                        const std::function<void(std::int64_t, const QString&)>& visit);

} // namespace tensorscope
