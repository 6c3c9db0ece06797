#include "model/graph/NodeOrder.h"

namespace tensorscope {

std::vector<std::size_t> producersFirst(std::span<const std::vector<std::size_t>> producers)
{
    struct Visit {
        std::size_t node;
        std::size_t nextProducer = 0;
    };
    std::vector<std::size_t> order;
    std::vector<bool> isSeen(producers.size());
    std::vector<Visit> path;
    const auto enter = [&](std::size_t node) {
        if (!isSeen[node])
            path.push_back({node});
        isSeen[node] = true;
    };
    for (std::size_t root = 0; root < producers.size(); ++root) {
        enter(root);
        while (!path.empty()) {
            Visit& visit = path.back();
            if (visit.nextProducer < producers[visit.node].size()) {
                enter(producers[visit.node][visit.nextProducer++]);
            } else {
                order.push_back(visit.node);
                path.pop_back();
            }
        }
    }
    return order;
}

} // namespace tensorscope
