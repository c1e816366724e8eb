package main

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

const partSize = 8 << 20

// The payload bytes that S3 uploads have brought since /uploaded was last asked for.
var uploaded atomic.Int64

func blob(size int) string {
	return base64.StdEncoding.EncodeToString(bytes.Repeat([]byte{7}, size))
}

var replies = map[string]string{
	"TrentService.GenerateDataKey": fmt.Sprintf(`{"KeyId":"local","Plaintext":"%s","CiphertextBlob":"%s"}`, blob(32), blob(184)),
	"DynamoDB_20120810.GetItem":    fmt.Sprintf(`{"Item":{"id":{"S":"1"},"count":{"N":"7"},"text":{"S":"%s"}}}`, blob(300)),
}

// As much of KMS and DynamoDB as the benchmarks call.
func serveJSON(w http.ResponseWriter, r *http.Request) {
	io.Copy(io.Discard, r.Body)
	w.Header().Set("Content-Type", "application/x-amz-json-1.1")
	io.WriteString(w, replies[r.Header.Get("X-Amz-Target")])
}

// As much of S3 as a transfer manager calls. An object's key is its size, and what is put is counted and dropped.
func serveS3(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("ETag", `"local"`)
	switch query := r.URL.Query(); {
	case query.Has("uploads"):
		io.WriteString(w, "<InitiateMultipartUploadResult><UploadId>1</UploadId></InitiateMultipartUploadResult>")
	case r.Method == http.MethodPost:
		io.Copy(io.Discard, r.Body)
		io.WriteString(w, `<CompleteMultipartUploadResult><ETag>"local"</ETag></CompleteMultipartUploadResult>`)
	case r.Method == http.MethodPut:
		size := consume(r)
		if decoded, err := strconv.ParseInt(r.Header.Get("X-Amz-Decoded-Content-Length"), 10, 64); err == nil {
			size = min(size, decoded)
		}
		uploaded.Add(size)
	default:
		size, _ := strconv.ParseInt(strings.TrimPrefix(r.URL.Path, "/bucket/"), 10, 64)
		if part, err := strconv.ParseInt(query.Get("partNumber"), 10, 64); err == nil {
			r.Header.Set("Range", fmt.Sprintf("bytes=%d-%d", (part-1)*partSize, part*partSize-1))
			w.Header().Set("X-Amz-Mp-Parts-Count", fmt.Sprint((size+partSize-1)/partSize))
		}
		w.Header().Set("Content-Type", "application/octet-stream")
		http.ServeContent(w, r, "", time.Unix(1e9, 0), io.NewSectionReader(anyBytes{}, 0, size))
	}
}

type anyBytes struct{}

func (anyBytes) ReadAt(buffer []byte, _ int64) (int, error) {
	return len(buffer), nil
}
