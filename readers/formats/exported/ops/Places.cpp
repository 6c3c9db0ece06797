#include "readers/formats/exported/ops/Places.h"

#include "model/inference/ShapeOperations.h"

namespace tensorscope::exported {

using namespace inference;

Array placesIn(const Array& x)
{
    return countingUpTo(elementCount(x.shape())).withShape(x.shape());
}

Array valuesAt(const Array& x, const Array& places)
{
    return take(reshape(x, {-1}), places, 0);
}

Array withValuesAt(const Array& x, const Array& places, const Array& values, Update update)
{
    const Array updates = reshape(broadcastTo(values, places.shape()), {-1});
    return scatterElements(reshape(x, {-1}), reshape(places, {-1}), updates, 0, update).withShape(x.shape());
}

} // namespace tensorscope::exported
