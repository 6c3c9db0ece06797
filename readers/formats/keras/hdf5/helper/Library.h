#pragma once

#include "model/core/Error.h"
#include "model/tensor/ByteSource.h"
#include "model/tensor/Shape.h"

#include <QByteArrayList>

#include <hdf5.h>

#include <functional>

// The HDF5 library, which only the helper links.
namespace tensorscope::hdf5 {

/// Called as the work gets on. A process that computes for long without calling it is ended.
void noteProgress();

/// Why the library's last call failed.
Error libraryError();

template <class Status>
Status checked(Status status)
{
    if (status < 0)
        throw libraryError();
    return status;
}

/// Owns an identifier of any kind.
class Handle {
public:
    /// Throws if the call that gave `id` failed.
    explicit Handle(hid_t id)
        : m_id(checked(id))
    {
    }
    Handle(Handle&& other) noexcept
        : m_id(std::exchange(other.m_id, H5I_INVALID_HID))
    {
    }
    ~Handle()
    {
        if (m_id >= 0)
            H5Idec_ref(m_id);
    }

    operator hid_t() const { return m_id; }

private:
    hid_t m_id;
};

/// Opens `bytes` through a driver of our own, once in each process. The library thus never sees a path: it
/// takes no lock that could fail a trainer's next save, and it reads an archive's entry in place.
Handle openFile(const ByteRange& bytes);
/// Whether the open file is shorter than it says it is. What lies before the cut can still be read.
bool isCutOff();
/// Refuses a path that leads through a link to another file.
Handle openObject(hid_t parent, const QByteArray& path);

Shape shapeOfSpace(hid_t space);
/// `read` fills a buffer with `count` elements of the string type `type`.
QByteArrayList readStrings(hid_t type, std::int64_t count, const std::function<herr_t(void*)>& read);

} // namespace tensorscope::hdf5
