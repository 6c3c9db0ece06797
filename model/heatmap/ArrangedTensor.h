#pragma once

#include "model/heatmap/Arrangement.h"

namespace tensorscope {

struct Cell {
    std::int64_t tile = 0;
    std::int64_t row = 0;
    std::int64_t column = 0;

    bool operator==(const Cell&) const = default;
};

/// A tensor as planes of rows and columns: one plane for each tile, or three if an axis is RGB.
class ArrangedTensor {
public:
    /// Throws if the arrangement does not fit the tensor.
    ArrangedTensor(const Tensor& tensor, Arrangement arrangement, AxisLabels labels = {});

    /// With its reductions applied, which leave axes of size 1.
    const Tensor& tensor() const { return m_tensor; }
    const Arrangement& arrangement() const { return m_arrangement; }
    /// Of the first axis with that role; a blank one if there is none, or if nothing is known of it.
    const AxisLabel& labelOf(AxisRole role) const;
    const AxisLabels& labels() const { return m_labels; }
    std::int64_t tiles() const { return m_tiles; }
    /// The sizes of the axes that are tiles.
    Shape tileShape() const;
    int channels() const { return axisWith(m_arrangement, AxisRole::Rgb) >= 0 ? 3 : 1; }
    std::int64_t rows() const { return sizeOf(AxisRole::Rows); }
    std::int64_t columns() const { return sizeOf(AxisRole::Columns); }
    bool isLine() const { return rows() == 1 && columns() > 1 && m_tiles == 1 && channels() == 1; }
    /// Whether every element of the original tensor is one of its cells.
    bool showsAll() const { return m_showsAll; }

    /// In the order tile, channel, row, column; of one tile, or of all. T is float or double.
    template <class T>
    std::vector<T> read(std::optional<std::int64_t> tile, AxisRange rows, AxisRange columns,
                        const Task& task) const;
    /// The same for one tile, with every 64-bit integer exact.
    std::vector<long double> readExactly(std::int64_t tile, AxisRange rows, AxisRange columns,
                                         const Task& task) const;
    /// A view with the axes: each tile axis, rows, columns, RGB; of those that it has. It is for
    /// the work that `task` belongs to.
    Tensor asShown(const Task& task = {}) const;
    AxisLabels labelsAsShown() const;

    /// The cell's index in tensor(), with 0 on an RGB axis.
    Shape indexOf(const Cell& cell) const;
    Cell cellOf(const Shape& index) const;
    /// None unless it is an index of the tensor, and the sliders stand at it.
    std::optional<Cell> shownCell(const std::optional<Shape>& index) const;
    /// `[0, 3, mean, :]`, with a token after its index: `[0, 2 "the", 7]`
    QString indexText(const Cell& cell) const;
    /// Exact, and three values for RGB. It reads the file.
    QString valueText(const Cell& cell, const Task& task = {}) const;
    /// Its index on the tile axes: `7`, or `2, 7`.
    QString tileLabel(std::int64_t tile) const;

private:
    /// The same as tensor(), but its reads stop with the task.
    Tensor reduced(const Task& task) const;
    std::int64_t sizeOf(AxisRole role) const;
    Region regionOfCells(std::optional<std::int64_t> tile, AxisRange rows, AxisRange columns) const;
    /// The axes with these roles, in the order given, after all the others.
    std::vector<int> axesEndingIn(std::initializer_list<AxisRole> roles) const;
    /// Without the sliders and the reduced axes, in the order of asShown().
    std::vector<int> shownAxes() const;

    Tensor m_unreduced;
    Tensor m_tensor;
    Arrangement m_arrangement;
    AxisLabels m_labels;
    std::int64_t m_tiles = 1;
    bool m_showsAll = true;
};

} // namespace tensorscope
