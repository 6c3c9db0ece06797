#include "model/core/Names.h"
#include "model/core/Numbers.h"
#include "readers/containers/zip/Compression.h"
#include "readers/formats/python/ObjectWalk.h"
#include "readers/formats/python/PickledArray.h"
#include "readers/formats/python/PythonFormats.h"
#include "readers/formats/weights/Conventions.h"

namespace tensorscope {
namespace {

bool beginsAsPickle(const QByteArray& head)
{
    // Two bytes are too weak a signature, so the next must begin a frame, a container or a call.
    if (head.size() > 2 && head[0] == '\x80' && head[1] >= 2 && head[1] <= 5)
        return QByteArray("\x95}]()cXU").contains(head[2]);
    // Protocols 0 and 1 have no signature.
    return head.startsWith("(dp0\n") || head.startsWith("(dp1\n") || head.startsWith("(lp0\n")
        || head.startsWith("(lp1\n") || head.startsWith("cnumpy.") || head.startsWith("ccollections\n")
        || ((head.startsWith("}q") || head.startsWith("]q")) && head.contains("cnumpy"));
}

bool isOldJoblib(const QByteArray& head)
{
    return head.startsWith("ZF0x");
}

bool isPickle(const Probe& probe)
{
    const bool hasName =
        matchesAnyPattern(probe.path().section('/', -1), {"*.pkl*", "*.pickle*", "*.joblib*"});
    if (isOldJoblib(probe.head))
        return true;
    if (!isCompressed(probe.head))
        return beginsAsPickle(probe.head);
    // Most compressors give nothing before a whole block is read, which is too much for every file of a
    // folder.
    const bool readsOn = hasName || !probe.isFoundInFolder;
    const QByteArray head = decompressedHead(readsOn ? probe.bytes : ByteRange(probe.head), 256);
    return head.isEmpty() ? hasName : beginsAsPickle(head);
}

Catalog catalogOfPickles(const ByteRange& bytes, const Task& task)
{
    // `pickle.dump` may be called again and again on one file.
    ByteCursor cursor(bytes);
    Catalog catalog;
    PickleWalker walker(catalog, task);
    const auto readNext = [&] { return pickle::readPickle(cursor, task, readJoblibTrailer); };
    const pickle::Pickle first = readNext();
    const bool hasMore =
        !cursor.atEnd() && cursor.remainder().slice(0, 1).readAll(1) == bytes.slice(0, 1).readAll(1);
    walker.addWhole(hasMore ? QString("0") : QString(), first);
    const Result<void> rest = attempt([&] {
        for (int index = 1; hasMore && !cursor.atEnd(); ++index)
            walker.addWhole(QString::number(index), readNext());
    });
    if (!rest)
        catalog.problems.push_back(rest.error());
    else if (!cursor.atEnd())
        catalog.problems.emplace_back(
            Text::tr("the %1 after the pickle are left out").arg(byteSizeText(cursor.remaining())));
    findStoredStep(catalog);
    return catalog;
}

Catalog scanPickle(const Probe& probe, const Task& task)
{
    if (isOldJoblib(probe.head))
        throw Error(Text::tr(
            "it is compressed as joblib did before 0.10, which is not supported; load it and dump it again"));
    if (!isCompressed(probe.head))
        return catalogOfPickles(probe.bytes, task);

    const Decompressed contents = decompressed(probe.bytes, task);
    Result<Catalog> catalog = attempt([&] { return catalogOfPickles(contents.bytes, task); });
    // Only a checksum may have noticed the damage, and it does not say which values are wrong.
    if (!catalog || (contents.problem && contents.problem->kind() != Error::Kind::Unfinished))
        throw contents.problem ? *contents.problem : catalog.error();
    if (contents.problem)
        catalog->problems.push_back(*contents.problem);
    return std::move(*catalog);
}

} // namespace

Format pickleFormat()
{
    return {.name = Text::tr("Python pickle"),
            .globs = {"*.pkl", "*.pickle", "*.joblib"},
            .recognises = isPickle,
            .scan = scanPickle};
}

} // namespace tensorscope
