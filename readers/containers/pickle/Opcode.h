#pragma once

#include <cstdint>

namespace tensorscope::pickle {

/// Named as in Python's pickletools.
enum class Opcode : std::uint8_t {
    Mark = '(',
    Stop = '.',
    Pop = '0',
    PopMark = '1',
    Dup = '2',
    Proto = 0x80,
    Frame = 0x95,
    ReadonlyBuffer = 0x98,

    None = 'N',
    NewTrue = 0x88,
    NewFalse = 0x89,
    Int = 'I',
    BinInt = 'J',
    BinInt1 = 'K',
    BinInt2 = 'M',
    Long = 'L',
    Long1 = 0x8a,
    Long4 = 0x8b,
    Float = 'F',
    BinFloat = 'G',

    String = 'S',
    BinString = 'T',
    ShortBinString = 'U',
    BinBytes = 'B',
    ShortBinBytes = 'C',
    BinBytes8 = 0x8e,
    ByteArray8 = 0x96,
    Unicode = 'V',
    BinUnicode = 'X',
    ShortBinUnicode = 0x8c,
    BinUnicode8 = 0x8d,

    EmptyTuple = ')',
    Tuple = 't',
    Tuple1 = 0x85,
    Tuple2 = 0x86,
    Tuple3 = 0x87,
    EmptyList = ']',
    List = 'l',
    Append = 'a',
    Appends = 'e',
    EmptySet = 0x8f,
    AddItems = 0x90,
    FrozenSet = 0x91,
    EmptyDict = '}',
    Dict = 'd',
    SetItem = 's',
    SetItems = 'u',

    Get = 'g',
    BinGet = 'h',
    LongBinGet = 'j',
    Put = 'p',
    BinPut = 'q',
    LongBinPut = 'r',
    Memoize = 0x94,

    Global = 'c',
    StackGlobal = 0x93,
    Reduce = 'R',
    Build = 'b',
    Inst = 'i',
    Obj = 'o',
    NewObj = 0x81,
    NewObjEx = 0x92,
    PersId = 'P',
    BinPersId = 'Q',
};

} // namespace tensorscope::pickle
