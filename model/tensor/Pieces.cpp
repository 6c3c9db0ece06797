#include "model/tensor/Pieces.h"

#include "model/tensor/Sources.h"

#include <cstring>
#include <set>

namespace tensorscope {
namespace {

/// The elements of a region that one box holds.
struct Overlap {
    /// Counted in the region's elements; its steps are 1.
    Region inWanted;
    /// Counted from the box's corner.
    Region inBox;
};

std::int64_t roundedUpQuotient(std::int64_t dividend, std::int64_t divisor)
{
    return dividend <= 0 ? 0 : 1 + (dividend - 1) / divisor;
}

/// How many of a range's indexes, from its first on, have not yet crossed the border before `index`.
std::int64_t countUpTo(const AxisRange& range, std::int64_t index)
{
    const std::int64_t step = range.count > 1 ? range.step : 1;
    return std::min(range.count, step > 0 ? roundedUpQuotient(index - range.start, step)
                                          : roundedUpQuotient(range.start - index + 1, -step));
}

std::optional<Overlap> overlapOf(const Region& wanted, const Region& box)
{
    Overlap overlap;
    for (std::size_t axis = 0; axis < wanted.size(); ++axis) {
        const AxisRange& range = wanted[axis];
        const auto [first, end] = std::minmax(
            {countUpTo(range, box[axis].start), countUpTo(range, box[axis].start + box[axis].count)});
        if (first == end)
            return std::nullopt;
        overlap.inWanted.push_back({first, end - first});
        overlap.inBox.push_back({range.start + first * range.step - box[axis].start, end - first,
                                 end - first > 1 ? range.step : 1});
    }
    return overlap;
}

/// Calls `copy(from, to, count)` for each run of `box`, with its flat index in the box and in `shape`.
template <class Copy>
void forEachRunOfBox(const Region& box, const Shape& shape, Copy copy)
{
    const Shape sizes = shapeOf(box);
    const Shape strides = cStrides(shape);
    std::int64_t length = 1;
    std::int64_t origin = 0;
    std::size_t outerAxes = box.size();
    for (bool isWhole = true; isWhole && outerAxes > 0; isWhole = sizes[outerAxes] == shape[outerAxes])
        length *= sizes[--outerAxes];
    for (std::size_t axis = 0; axis < box.size(); ++axis)
        origin += box[axis].start * strides[axis];
    for (std::int64_t run = 0, runs = elementCount(sizes) / length; run < runs; ++run) {
        std::int64_t to = origin;
        std::int64_t rest = run;
        for (std::size_t axis = outerAxes; axis-- > 0; rest /= sizes[axis])
            to += rest % sizes[axis] * strides[axis];
        copy(run * length, to, length);
    }
}

Error misfitPieces()
{
    return Error(Text::tr("the tensor is damaged: its pieces do not fit together"));
}

class PiecedSource : public TensorSource {
public:
    PiecedSource(DType dtype, Shape shape, PieceLayout layout)
        : m_dtype(dtype)
        , m_shape(std::move(shape))
        , m_layout(std::move(layout))
    {
    }

    const Shape& shape() const { return m_shape; }
    const PieceLayout& layout() const { return m_layout; }

    /// Calls `use(overlap, values)` for each piece that meets `wanted`.
    template <class Use>
    void forEachOverlap(const Region& wanted, Use use) const
    {
        if (elementCount(shapeOf(wanted)) == 0)
            return;
        m_layout.find(wanted, [&](const Region& box, const LoadPiece& load) {
            if (const std::optional<Overlap> overlap = overlapOf(wanted, box)) {
                const Tensor values = load();
                if (values.dtype() != m_dtype || values.shape() != shapeOf(box))
                    throw misfitPieces();
                use(*overlap, values);
            }
        });
    }

    void readRun(std::int64_t first, std::int64_t count, std::byte* out) const override
    {
        for (const Region& box : regionsOfRun(m_shape, first, count)) {
            readRegion(m_shape, elementSize(m_dtype), box, out);
            out += elementCount(shapeOf(box)) * elementSize(m_dtype);
        }
    }

    void readRegion(const Shape& shape, int elementBytes, const Region& region, std::byte* out) const override
    {
        if (shape != m_shape)
            return TensorSource::readRegion(shape, elementBytes, region, out);
        const Shape sizes = shapeOf(region);
        forEachOverlap(region, [&](const Overlap& overlap, const Tensor& values) {
            if (shapeOf(overlap.inWanted) == sizes)
                return values.source()->readRegion(values.shape(), elementBytes, overlap.inBox, out);
            const std::vector<std::byte> elements = values.readElements(overlap.inBox);
            forEachRunOfBox(overlap.inWanted, sizes, [&](auto from, auto to, auto count) {
                std::memcpy(out + to * elementBytes, elements.data() + from * elementBytes,
                            count * elementBytes);
            });
        });
    }

    QByteArrayList readStrings() const override
    {
        // The pieces are read first, as only they show that the shape is true.
        std::vector<std::pair<Region, QByteArrayList>> held;
        forEachOverlap(wholeRegion(m_shape), [&](const Overlap& overlap, const Tensor& values) {
            held.emplace_back(overlap.inWanted, regionOf(values, overlap.inBox).readStrings());
        });
        QByteArrayList strings(elementCount(m_shape));
        for (const auto& piece : held) {
            forEachRunOfBox(piece.first, m_shape, [&](auto from, auto to, auto count) {
                std::copy_n(piece.second.cbegin() + from, count, strings.begin() + to);
            });
        }
        return strings;
    }

    bool hasRandomAccess() const override { return m_layout.hasRandomAccess; }

    void verify(const Task& task) const override
    {
        if (m_layout.hasChecksums)
            forEachOverlap(wholeRegion(m_shape),
                           [&](const Overlap&, const Tensor& values) { values.source()->verify(task); });
    }

private:
    DType m_dtype;
    Shape m_shape;
    PieceLayout m_layout;
};

/// Sweeps along the axis that is cut most often, so that few boxes are ever compared.
bool anyOverlap(std::vector<const Region*> boxes)
{
    std::size_t sweptAxis = 0;
    std::size_t mostCuts = 0;
    for (std::size_t axis = 0; boxes.size() > 1 && axis < boxes.front()->size(); ++axis) {
        std::set<std::int64_t> cuts;
        for (const Region* box : boxes)
            cuts.insert((*box)[axis].start);
        if (cuts.size() > mostCuts)
            std::tie(sweptAxis, mostCuts) = std::pair(axis, cuts.size());
    }
    const auto meet = [](const AxisRange& left, const AxisRange& right) {
        return left.start < right.start + right.count && right.start < left.start + left.count;
    };
    std::ranges::sort(boxes, {}, [&](const Region* box) { return (*box)[sweptAxis].start; });
    for (std::size_t first = 0; first < boxes.size(); ++first) {
        const Region& box = *boxes[first];
        for (std::size_t next = first + 1;
             next < boxes.size() && meet(box[sweptAxis], (*boxes[next])[sweptAxis]); ++next) {
            if (std::ranges::equal(box, *boxes[next], meet))
                return true;
        }
    }
    return false;
}

} // namespace

Tensor piecedTensor(DType dtype, Shape shape, PieceLayout layout)
{
    auto source = std::make_shared<PiecedSource>(dtype, shape, std::move(layout));
    return {dtype, std::move(shape), std::move(source)};
}

std::optional<Tensor> piecedRegion(const Tensor& tensor, const Region& region)
{
    const auto whole = std::dynamic_pointer_cast<const PiecedSource>(tensor.source());
    if (!whole || whole->shape() != tensor.shape())
        return std::nullopt;
    const auto find = [whole, region](const Region& wanted, const VisitPiece& visit) {
        Region inWhole;
        for (std::size_t axis = 0; axis < region.size(); ++axis) {
            const auto [start, count, step] = wanted[axis];
            inWhole.push_back({region[axis].start + start * region[axis].step, count,
                               count > 1 ? step * region[axis].step : 1});
        }
        whole->layout().find(inWhole, [&](const Region& box, const LoadPiece& load) {
            if (const std::optional<Overlap> overlap = overlapOf(region, box))
                visit(overlap->inWanted, [&] { return regionOf(load(), overlap->inBox); });
        });
    };
    return piecedTensor(tensor.dtype(), shapeOf(region),
                        {find, whole->layout().hasChecksums, whole->layout().hasRandomAccess});
}

void requireTiling(const Shape& shape, const std::vector<Region>& boxes)
{
    const std::int64_t needed = elementCount(shape);
    std::int64_t held = 0;
    std::vector<const Region*> filled;
    for (const Region& box : boxes) {
        const std::int64_t count = elementCount(shapeOf(box));
        held += count;
        if (held > needed || (count > 0 && !std::ranges::equal(box, shape, fitsAxis)))
            throw misfitPieces();
        if (count > 0)
            filled.push_back(&box);
    }
    if (held < needed)
        throw Error::unfinished(held == 0 ? Text::tr("its values are missing")
                                          : Text::tr("some of its pieces are missing"));
    if (anyOverlap(std::move(filled)))
        throw Error(Text::tr("the tensor is damaged: its pieces overlap"));
}

void forEachChunk(const Region& wanted, const Shape& chunkShape,
                  const std::function<void(const Shape& place, const Region& box)>& visit)
{
    Shape place(wanted.size());
    Region box(wanted.size());
    const auto descend = [&](const auto& self, std::size_t axis) -> void {
        if (axis == wanted.size())
            return visit(place, box);
        const AxisRange& range = wanted[axis];
        const std::int64_t size = chunkShape[axis];
        for (std::int64_t done = 0; done < range.count;) {
            place[axis] = (range.start + done * range.step) / size;
            box[axis] = {place[axis] * size, size};
            self(self, axis + 1);
            done = std::max(countUpTo(range, box[axis].start), countUpTo(range, box[axis].start + size));
        }
    };
    descend(descend, 0);
}

Tensor tensorOfPieces(DType dtype, const Shape& shape, std::vector<Piece> pieces)
{
    std::vector<Region> boxes;
    for (const Piece& piece : pieces) {
        if (piece.values.dtype() != dtype || piece.values.shape() != shapeOf(piece.region))
            throw misfitPieces();
        boxes.push_back(piece.region);
    }
    requireTiling(shape, boxes);
    if (pieces.size() == 1)
        return pieces.front().values;
    std::erase_if(pieces, [](const Piece& piece) { return piece.values.size() == 0; });
    return piecedTensor(dtype, shape, {[all = std::move(pieces)](const Region&, const VisitPiece& visit) {
                            for (const Piece& piece : all)
                                visit(piece.region, [&] { return piece.values; });
                        }});
}

Tensor concatenated(const std::vector<Tensor>& tensors)
{
    std::vector<Piece> pieces;
    std::int64_t count = 0;
    for (const Tensor& tensor : tensors) {
        pieces.push_back({{{count, tensor.size()}}, reshaped(tensor, {tensor.size()})});
        count = elementCount({count + tensor.size()});
    }
    return tensorOfPieces(tensors.front().dtype(), {count}, std::move(pieces));
}

} // namespace tensorscope
