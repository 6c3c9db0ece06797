#include "readers/folders/files/OwnExports.h"

#include "model/core/Paths.h"

#include <QCryptographicHash>

#include <sys/xattr.h>

namespace tensorscope {
namespace {

constexpr auto markName = "user.tensorscope.export";

/// An attribute outlives a rewrite in place by another program, so it names the content.
QByteArray markFor(const Probe& probe)
{
    return QByteArray::number(qlonglong(probe.bytes.size())) + ' '
         + QCryptographicHash::hash(probe.head, QCryptographicHash::Sha1).toHex();
}

} // namespace

bool isExportedTable(const QByteArray& head)
{
    static const QByteArrayList starts{
        "run,tag,step,wall_time,value",  "run,tag,step,left,right,count",  "run,tag,step,text",
        "name,status,shape_a,shape_b,",  "name,from_step,to_step,rel_l2,", "layer,type,output shape,weights,",
        "layer,type,shape,rms,max_abs,", "layer_a,layer_b,rel_l2,",        "block,rank,token,id,probability"};
    const QByteArray header = head.left(head.indexOf('\n'));
    const bool isRunTable =
        header.startsWith("run,")
        && (header.contains(" (last)") || header.contains(" (min) std") || header.contains(" (max) std"));
    return isRunTable
        || std::ranges::any_of(starts, [&](const QByteArray& start) { return header.startsWith(start); });
}

void markAsExport(const QString& path)
{
    if (const Result<QByteArray> mark = attempt([&] { return markFor(probeFile(Location(path))); }))
        ::setxattr(pathToSystem(path).constData(), markName, mark->constData(), mark->size(), 0);
}

bool hasExportMark(const Probe& probe)
{
    const QByteArray mark = probe.location.attribute(markName);
    return !mark.isEmpty() && mark == markFor(probe);
}

} // namespace tensorscope
