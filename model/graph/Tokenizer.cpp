#include "model/graph/Tokenizer.h"

#include "model/core/Lazy.h"
#include "model/graph/Graph.h"
#include "model/tensor/Sources.h"

namespace tensorscope {

Tensor tokenize(const Graph& graph, const QString& text, const Task& task)
{
    if (!graph.tokenizer)
        throw Error(Text::tr("it takes no text: that needs a Hugging Face language model. Give it an array "
                             "or a picture with --input"));
    std::vector<std::int64_t> ids = graph.tokenizer->get(task)->encode(text, task);
    if (ids.empty())
        throw Error(Text::tr("the text has no tokens"));
    const Shape shape{1, std::ssize(ids)};
    return memoryTensor(shape, std::move(ids));
}

} // namespace tensorscope
