#include "readers/formats/python/TrainerFiles.h"

#include "model/core/Limits.h"
#include "readers/containers/pickle/Instruction.h"
#include "readers/containers/zip/ZipArchive.h"
#include "readers/formats/python/PlainValues.h"
#include "readers/formats/python/TorchStorage.h"

namespace tensorscope {
namespace {

/// An enumeration is pickled as a call of its class on its value, or in Python 3.11 as a member of it by
/// name.
Property argumentValue(const pickle::Value& value)
{
    const pickle::Object* call = value.object();
    if (call && call->type == u"builtins.getattr")
        return call->argument(1).text().toLower();
    if (call && call->arguments.size() == 1 && !call->argument(0).text().isEmpty())
        return call->argument(0).text();
    return propertyOf(value);
}

/// Some settings are objects or dicts, such as `accelerator_config`.
void addArguments(const pickle::Object& object, const QString& prefix, Properties& settings)
{
    const pickle::Object* state = object.entries.empty() ? object.stateOrNone().object() : &object;
    for (const auto& [key, value] : state ? state->entries : object.entries) {
        const QString name = keyText(*key);
        if (name.startsWith('_') || name == u"distributed_state")
            continue;
        const pickle::Object* inner = value->object();
        const bool isNested = inner && prefix.isEmpty() && (!inner->entries.empty() || inner->state);
        constexpr std::size_t mostSettings = 10'000;
        if (settings.size() >= mostSettings || (isNested && inner->entries.size() > mostSettings))
            throw Error(Text::tr("the settings are past the limit of %1 values").arg(mostSettings));
        if (isNested)
            addArguments(*inner, name + '.', settings);
        else if (!inner || inner->type != pickle::dictType)
            settings[prefix + name] = argumentValue(*value);
    }
}

pickle::Pickle pickleOfTorchFile(const ByteRange& file)
{
    if (!isZip(probeOf(file).head))
        return std::move(readLegacyTorchFile(file, {}).object);
    const ZipArchive archive(file);
    for (const ZipEntry& entry : archive.entries()) {
        if (entry.name.endsWith(u"/data.pkl")) {
            ByteCursor cursor{ByteRange(archive.read(entry, limits::mebibyte))};
            return pickle::readPickle(cursor);
        }
    }
    throw Error(Text::tr("it is no PyTorch file"));
}

} // namespace

Properties lightningHeader(const Probe& probe)
{
    // Lightning puts these keys first, so thousands of checkpoints get their steps with none of them scanned.
    const QByteArray key = "global_step";
    const qsizetype start = probe.head.indexOf(key);
    if (start < 0 || !probe.head.contains("pytorch-lightning_version"))
        return {};
    using enum pickle::Opcode;
    ByteCursor cursor{ByteRange(probe.head.mid(start + key.size()))};
    pickle::Instruction value = pickle::readInstruction(cursor);
    if (value.opcode == BinPut || value.opcode == LongBinPut || value.opcode == Memoize)
        value = pickle::readInstruction(cursor);
    const bool isInteger = value.opcode == BinInt || value.opcode == BinInt1 || value.opcode == BinInt2;
    return isInteger ? Properties{{"global_step", value.number}} : Properties();
}

Properties readTrainingArguments(const ByteRange& file)
{
    const pickle::Pickle arguments = pickleOfTorchFile(file);
    Properties settings;
    if (const pickle::Object* object = arguments.root->object())
        addArguments(*object, {}, settings);
    return settings;
}

} // namespace tensorscope
