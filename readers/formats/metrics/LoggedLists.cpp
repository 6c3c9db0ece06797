#include "readers/formats/metrics/LoggedLists.h"

#include "model/tensor/Sources.h"

namespace tensorscope {
namespace {

class ListValue : public LoggedValueSource {
public:
    explicit ListValue(NumberList list)
        : m_list(std::move(list))
    {
    }

    std::vector<Tensor> load(const LoggedPoint&, SeriesKind) const override
    {
        return {memoryTensor(m_list.shape.empty() ? Shape{std::ssize(m_list.values)} : m_list.shape,
                             m_list.values)};
    }

private:
    NumberList m_list;
};

} // namespace

LoggedPoint pointOfList(Step step, double wallTime, NumberList list)
{
    return {step, wallTime, std::make_shared<ListValue>(std::move(list))};
}

std::vector<LoggedPoint> pointsOfItems(const std::vector<Series>& items)
{
    std::vector<LoggedPoint> points;
    for (std::size_t position = 0; !items.empty() && position < items.front().size(); ++position) {
        NumberList list;
        for (const Series& item : items) {
            if (position < item.size())
                list.values.push_back(item.valueAt(position));
        }
        points.push_back(
            pointOfList(items.front().stepAt(position), items.front().wallTimeAt(position), std::move(list)));
    }
    return points;
}

} // namespace tensorscope
