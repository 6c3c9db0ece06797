#pragma once

#include "model/tensor/Tensor.h"

#include <map>
#include <optional>

// What a layer or a graph node puts out for an input. A layer inside a nested model is `outer/inner`, a
// node's second output is `name:1`, and a shared layer's second call is `name@1`.
namespace tensorscope {
struct Graph;
struct PicturePreparation;
} // namespace tensorscope

namespace tensorscope::inference {

struct Input {
    QString name;
    /// With unknown sizes. None where any shape will do.
    std::optional<Shape> shape;
    DType dtype = DType::Float32;
    bool hasDefault = false;
};

using Feeds = std::map<QString, Tensor>;

/// The inputs that `layer` depends on: those without a default first, and of them the highest rank first.
/// Throws for an unknown layer, with the nearest names.
std::vector<Input> inputsOf(const Graph& graph, const QString& layer);

/// Runs what `layer` depends on, in inference mode. `input` goes to the first of inputsOf() that it fits and
/// that `feeds` leaves open; a missing batch axis, or a missing last axis of size 1, is added. A feed may
/// also stand in for any other node.
Tensor activationOf(const Graph& graph, const QString& layer, const Tensor& input, const Feeds& feeds = {},
                    const Task& task = {});

/// The same for many layers in one pass. `visit` is told each one's place in `layers`, and its value or why
/// it has none, in the order in which they are computed.
void forEachActivation(const Graph& graph, const QStringList& layers, const Tensor& input, const Feeds& feeds,
                       const Task& task,
                       const std::function<void(std::size_t, const Result<Tensor>&)>& visit);

/// Whether a tensor that could be a picture is rather the very data that the input takes: it has the input's
/// shape, which is of integers or is a batch of sequences.
bool fitsAsItIs(const Tensor& tensor, const Input& input);

/// What a picture's 0 … 255 become. Automatic is what the model says, else 0 … 1.
enum class PictureScaling { Automatic, ZeroToOne, MinusOneToOne, ZeroTo255 };

/// A uint8 [H, W, C] picture as a batch of one for `input`: resized with antialiasing, made grey or RGB,
/// with its channels first if the shape asks for that. An input of integers gets 0 … 255, whatever the
/// scaling. `preparation`, which is the graph's, decides the size, and with Automatic the values too.
/// Throws if the input takes no pictures.
Tensor fitPicture(const Tensor& picture, const Input& input, PictureScaling scaling,
                  const PicturePreparation* preparation = nullptr);

} // namespace tensorscope::inference
