#include "fuzz/Targets.h"

#include <QDir>

#include <cstdio>
#include <cstdlib>

// What libFuzzer calls. FUZZ_TARGET names the target; without one, the program lists them. If FUZZ_CORPUS
// names a folder, the target's seeds are first written there.
using namespace tensorscope::testing;

namespace {

const FuzzTarget* chosenTarget = nullptr;

void writeSeeds(const QDir& corpus)
{
    int number = 0;
    for (const QByteArray& seed : chosenTarget->seeds()) {
        QFile file(corpus.filePath(QString("seed-%1").arg(++number)));
        if (!file.open(QIODevice::WriteOnly) || file.write(seed) != seed.size())
            qFatal("Cannot write %s", qPrintable(file.fileName()));
    }
}

} // namespace

extern "C" int LLVMFuzzerInitialize(int*, char***)
{
    const QString name = qEnvironmentVariable("FUZZ_TARGET");
    const auto found = std::ranges::find(fuzzTargets(), name, &FuzzTarget::name);
    if (found == fuzzTargets().end()) {
        for (const FuzzTarget& target : fuzzTargets())
            std::puts(qPrintable(target.name));
        std::exit(name.isEmpty() ? 0 : 2);
    }
    chosenTarget = &*found;
    if (qEnvironmentVariableIsSet("FUZZ_CORPUS"))
        writeSeeds(qEnvironmentVariable("FUZZ_CORPUS"));
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    static const Scratch scratch;
    chosenTarget->run(QByteArray(reinterpret_cast<const char*>(data), qsizetype(size)), scratch);
    return 0;
}
