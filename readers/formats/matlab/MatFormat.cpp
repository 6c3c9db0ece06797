#include "readers/formats/matlab/MatFormat.h"

#include "readers/formats/matlab/MatArrays.h"
#include "readers/formats/weights/Conventions.h"

namespace tensorscope {
namespace {

enum MatVersion { NoMatVersion = 0, MatVersion5 = 1, MatVersion73 = 2 };

/// 116 bytes of text and 8 of an offset, then the version and `MI` as numbers of 16 bits.
int matVersionOf(const QByteArray& head)
{
    const QByteArray mark = head.mid(124, 4);
    const int version = mark.endsWith("IM") && mark[0] == 0 ? mark[1]
                      : mark.endsWith("MI") && mark[1] == 0 ? mark[0]
                                                            : 0;
    return version == MatVersion5 || version == MatVersion73 ? version : NoMatVersion;
}

bool isMatFile(const Probe& probe)
{
    return probe.head.size() >= matlab::headerBytes && matVersionOf(probe.head) != NoMatVersion
        && (probe.head.left(116).contains("MAT") || probe.path().endsWith(u".mat", Qt::CaseInsensitive));
}

Catalog scanMatFile(const Probe& probe, const Task& task)
{
    matlab::Contents contents(task);
    if (matVersionOf(probe.head) == MatVersion73)
        matlab::readVersion73(probe.bytes, contents, task);
    else
        matlab::readVersion5(probe.bytes, probe.head[126] == 'I' ? std::endian::little : std::endian::big,
                             contents);
    Catalog& catalog = contents.catalog;
    if (catalog.tensors.empty() && catalog.metadata.empty() && !catalog.problems.empty())
        throw Error(catalog.problems.front());
    assignRoles(catalog);
    return std::move(catalog);
}

} // namespace

Format matFormat()
{
    return {
        .name = Text::tr("MATLAB file"), .globs = {"*.mat"}, .recognises = isMatFile, .scan = scanMatFile};
}

} // namespace tensorscope
