#include "model/run/SourceLabels.h"

#include <QHash>

namespace tensorscope {

QStringList sourceLabels(const std::vector<SourceSpec>& sources)
{
    QStringList labels;
    QHash<QString, QList<qsizetype>> namesakes;
    for (const SourceSpec& source : sources) {
        if (!source.path.isEmpty())
            namesakes[source.path.sliced(source.path.lastIndexOf('/') + 1)] << labels.size();
        labels << source.name;
    }
    for (const QList<qsizetype>& group : std::as_const(namesakes)) {
        // One file that is open twice, with two layouts, keeps its names.
        for (int depth = 2; group.size() > 1 && depth <= sources[group.front()].path.count('/') + 1;
             ++depth) {
            QStringList ends;
            for (const qsizetype index : group)
                ends << sources[index].path.section('/', -depth);
            if (ends.removeDuplicates() > 0)
                continue;
            for (qsizetype member = 0; member < group.size(); ++member)
                labels[group[member]] = ends[member];
            break;
        }
    }
    return labels;
}

QStringList sourceLabels(const Snapshot& snapshot)
{
    std::vector<SourceSpec> specs;
    std::ranges::transform(snapshot.sources, std::back_inserter(specs), &Source::spec);
    return sourceLabels(specs);
}

} // namespace tensorscope
