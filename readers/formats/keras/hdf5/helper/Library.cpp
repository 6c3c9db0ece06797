#include "readers/formats/keras/hdf5/helper/Library.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "readers/formats/keras/hdf5/Lzf.h"

#include <QCache>

#include <sys/time.h>

#include <cstring>

namespace tensorscope::hdf5 {
namespace {

constexpr haddr_t largestAddress = haddr_t(1) << 62;
constexpr H5Z_filter_t lzfFilterId = 32000;
/// The library reads headers in pieces of a few dozen bytes, and most lie close together.
constexpr std::int64_t driverBlockBytes = 16 << 10;
constexpr int driverBlocks = 256;

/// The one file of this process. Exceptions cannot cross the library, so a failed read waits here.
struct DriverState {
    ByteRange bytes;
    haddr_t claimedSize = 0;
    std::int64_t bytesRead = 0;
    /// In the oldest format nothing tells a damaged version number from a newer one.
    bool lacksChecksums = false;
    std::optional<Error> readFailure;
    QCache<std::int64_t, QByteArray> blocks{driverBlocks};
};

DriverState& driverState()
{
    static DriverState state;
    return state;
}

void readFromFile(std::int64_t offset, std::int64_t count, void* out)
{
    // Reading the file over and over is a loop, not progress.
    constexpr std::int64_t mostPasses = 64;
    DriverState& state = driverState();
    if (state.bytesRead / mostPasses < state.bytes.size())
        noteProgress();
    state.bytes.read(offset, count, static_cast<std::byte*>(out));
    state.bytesRead += count;
}

void readThroughBlocks(std::int64_t offset, std::int64_t count, void* out)
{
    DriverState& state = driverState();
    if (!state.bytes.contains(offset, count))
        throw Error::unfinished(Text::tr("the file is cut off"));
    const std::int64_t start = offset - offset % driverBlockBytes;
    if (offset + count > start + driverBlockBytes)
        return readFromFile(offset, count, out);
    if (!state.blocks.contains(start)) {
        QByteArray block(std::min(driverBlockBytes, state.bytes.size() - start), Qt::Uninitialized);
        readFromFile(start, block.size(), block.data());
        state.blocks.insert(start, new QByteArray(std::move(block)));
    }
    std::memcpy(out, state.blocks[start]->constData() + (offset - start), count);
}

herr_t readForLibrary(H5FD_t*, H5FD_mem_t, hid_t, haddr_t address, size_t count, void* out)
{
    const Result<void> done =
        attempt([&] { readThroughBlocks(std::int64_t(address), std::int64_t(count), out); });
    if (!done)
        driverState().readFailure = done.error();
    return done ? 0 : -1;
}

hid_t registerDriver()
{
    H5FD_class_t driver{};
#if H5_VERSION_GE(1, 14, 0)
    driver.version = H5FD_CLASS_VERSION;
    driver.value = H5_VFD_RESERVED; // The first number that is left to drivers which no file names.
#endif
    driver.name = "tensorscope";
    driver.maxaddr = largestAddress;
    driver.fc_degree = H5F_CLOSE_WEAK;
    driver.open = [](const char*, unsigned, hid_t, haddr_t) { return new H5FD_t{}; };
    driver.close = [](H5FD_t* file) {
        delete file;
        return 0;
    };
    driver.get_eoa = [](const H5FD_t*, H5FD_mem_t) { return driverState().claimedSize; };
    driver.set_eoa = [](H5FD_t*, H5FD_mem_t, haddr_t end) {
        driverState().claimedSize = end;
        return 0;
    };
    // Told the true size, the library would refuse all of a file that is cut off.
    driver.get_eof = [](const H5FD_t*, H5FD_mem_t) { return largestAddress; };
    driver.read = readForLibrary;
    driver.write = [](H5FD_t*, H5FD_mem_t, hid_t, haddr_t, size_t, const void*) { return -1; };
    return checked(H5FDregister(&driver));
}

size_t unpackLzfChunk(unsigned, size_t, const unsigned*, size_t size, size_t* capacity, void** buffer)
{
    const auto plain =
        decompressLzf({static_cast<const char*>(*buffer), qsizetype(size)}, limits::inflatedBytes);
    void* const copy = plain ? H5allocate_memory(plain->size(), false) : nullptr;
    if (!copy)
        return 0;
    std::memcpy(copy, plain->constData(), plain->size());
    H5free_memory(std::exchange(*buffer, copy));
    *capacity = plain->size();
    return plain->size();
}

QString innermostComplaint()
{
    QString complaint;
    const auto keepFirst = [](unsigned depth, const H5E_error2_t* error, void* text) {
        if (depth == 0)
            *static_cast<QString*>(text) = QString::fromUtf8(error->desc);
        return 0;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keepFirst, &complaint);
    return complaint;
}

/// The flag stays in the superblock if the writer is killed.
bool hasSwmrWriter(hid_t file, const ByteRange& bytes)
{
    constexpr std::int64_t flagsOffset = 11;
    constexpr int swmrFlag = 4;
    hsize_t userBlock = 0;
    checked(H5Pget_userblock(Handle(H5Fget_create_plist(file)), &userBlock));
    return (bytes.from(std::int64_t(userBlock)).slice(flagsOffset, 1).readAll(1).front() & swmrFlag) != 0;
}

Error newerFormatError(const QString& complaint)
{
    const QString cause = driverState().lacksChecksums
                            ? Text::tr("it is damaged, or in a newer format than HDF5 %1.%2 reads (%3)")
                            : Text::tr("it is in a newer format than HDF5 %1.%2 reads (%3)");
    return Error(cause.arg(H5_VERS_MAJOR).arg(H5_VERS_MINOR).arg(complaint)
                 + Text::tr("; write it with h5py.File(path, \"w\", libver=(\"earliest\", \"v110\"))"));
}

} // namespace

void noteProgress()
{
    // Processor time, so that a slow disk or a busy machine is not taken for a loop.
    constexpr int patienceSeconds = 10;
    const itimerval timer{.it_value = {.tv_sec = patienceSeconds}};
    ::setitimer(ITIMER_PROF, &timer, nullptr);
}

Error libraryError()
{
    const QString complaint = innermostComplaint();
    if (const std::optional<Error> failure = std::exchange(driverState().readFailure, std::nullopt))
        return *failure;
    if (complaint.contains("bad version number for") || complaint.contains("bad superblock version"))
        return newerFormatError(complaint);
    if (complaint.contains("already open for write"))
        return Error::unfinished(Text::tr("the file is incomplete: its writer has not closed it"));
    return Error(Text::tr("the file is damaged (HDF5 says: %1)").arg(complaint));
}

Handle openFile(const ByteRange& bytes)
{
    driverState().bytes = bytes;
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    H5PLset_loading_state(0);
    const H5Z_class2_t lzf{H5Z_CLASS_T_VERS, lzfFilterId, 0, 1, "lzf", nullptr, nullptr, unpackLzfChunk};
    checked(H5Zregister(&lzf));

    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
    checked(H5Pset_driver(access, registerDriver(), nullptr));
    Handle file(H5Fopen("input", H5F_ACC_RDONLY, access));
    H5F_info2_t info{};
    driverState().lacksChecksums = H5Fget_info2(file, &info) < 0 || info.super.version < 2;
    // What a writer in SWMR mode has flushed is whole, but lies past the size that the file states.
    if (info.super.version >= 3 && hasSwmrWriter(file, bytes))
        driverState().claimedSize = std::max(driverState().claimedSize, haddr_t(bytes.size()));
    return file;
}

bool isCutOff()
{
    return driverState().claimedSize > haddr_t(driverState().bytes.size());
}

Handle openObject(hid_t parent, const QByteArray& path)
{
    const Handle access(H5Pcreate(H5P_LINK_ACCESS));
    const auto refuse = [](const char*, const char*, const char*, const char*, unsigned*, hid_t, void*) {
        return -1;
    };
    checked(H5Pset_elink_cb(access, refuse, nullptr));
    return Handle(H5Oopen(parent, path.constData(), access));
}

Shape shapeOfSpace(hid_t space)
{
    if (H5Sget_simple_extent_type(space) == H5S_NULL)
        return {0};
    std::vector<hsize_t> sizes(checked(H5Sget_simple_extent_ndims(space)));
    checked(H5Sget_simple_extent_dims(space, sizes.data(), nullptr));
    Shape shape(sizes.begin(), sizes.end());
    elementCount(shape);
    return shape;
}

QByteArrayList readStrings(hid_t type, std::int64_t count, const std::function<herr_t(void*)>& read)
{
    const auto width = std::int64_t(H5Tget_size(type));
    if (width <= 0 || count > limits::headerBytes / std::max<std::int64_t>(width, sizeof(QByteArray)))
        throw Error(Text::tr("its text is past the limit of %1").arg(byteSizeText(limits::headerBytes)));
    QByteArrayList strings;
    if (count == 0)
        return strings;

    if (checked(H5Tis_variable_str(type))) {
        std::vector<char*> pointers(count);
        checked(read(static_cast<void*>(pointers.data())));
        for (char* const pointer : pointers) {
            strings << QByteArray(pointer);
            H5free_memory(pointer);
        }
        return strings;
    }
    QByteArray padded(count * width, 0);
    checked(read(padded.data()));
    for (std::int64_t index = 0; index < count; ++index) {
        QByteArray string = padded.mid(index * width, width);
        while (string.endsWith('\0'))
            string.chop(1);
        strings << string;
    }
    return strings;
}

} // namespace tensorscope::hdf5
