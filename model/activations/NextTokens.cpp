#include "model/activations/NextTokens.h"

#include "model/graph/Tokenizer.h"
#include "model/graph/Transformer.h"

namespace tensorscope {

NextTokens nextTokensOf(const RunRequest& request, const ActivationSpec& spec, const Task& task)
{
    return withErrorPath(request.checkpoint.path, [&] {
        const ModelRun run(request, task);
        const Graph& graph = run.graph();
        const qsizetype mask = run.tokens().indexOf("[MASK]");
        const int position = spec.position.value_or(int(mask));
        const auto likeliest = likeliestTokens(graph, run.input(), position, spec.likeliestCount, task);

        // Ids can be run without a tokenizer, and are then all that there is to show.
        const auto tokenizer = attempt([&] { return graph.tokenizer->get(task); }).value_or(nullptr);
        const auto textOf = [&](std::int64_t id) {
            return tokenizer ? tokenizer->textOf(id) : '#' + QString::number(id);
        };
        const std::int64_t length = run.input().shape().back();
        NextTokens next{.position = position < 0 ? position + int(length) : position,
                        .isCausal = graph.transformer->isCausal};
        const std::vector<double> ids = run.input().readAll<double>(task);
        for (const double id : std::span(ids).first(length))
            next.tokens << textOf(std::int64_t(id));
        for (std::size_t block = 0; block < likeliest.size(); ++block) {
            next.blocks.push_back({graph.transformer->blocks[block].output});
            for (const auto& [id, probability] : likeliest[block])
                next.blocks.back().guesses.push_back({id, textOf(id), probability});
        }
        return next;
    });
}

} // namespace tensorscope
